"""The patterns by which a sentence is judged. Their words come from one language's table."""

from parsewright.language import NOT_IN_WORD, LowerCasePattern, WordPattern
from parsewright.manager import from_plugins
from parsewright_kit.prose.sentences import STRESSED, VALUE

_FILLERS = rf"(?:[\s:：(（【\[{STRESSED}]|[:fillers articles option_names:])*+"
_CLOSERS = r"[\s)\]）】]*+"


class Cues:
    """Most take `lowered` text. With no table, a role matches nothing and punctuation is left."""

    def __init__(self, code: str | None, links: str) -> None:
        def cue(source: str) -> WordPattern:
            return LowerCasePattern(source, code)

        def as_written(source: str) -> WordPattern:
            return WordPattern(source, code)

        # What leads up to a value.
        self.link = cue(
            rf"{NOT_IN_WORD}"
            r"(?:(?P<VERDICT>[:choosing:](?: [:topics:])?|(?:[,，]|\A)\s*+[:concluders:][,，]?)"
            r"|(?P<EQUALS>[=≈]|\\approx)|(?P<COPULA>[:copulas:])|(?P<IMPRESSION>[:impressions:])"
            rf"|(?P<VERB>[:{links}:])|(?P<PLACE>[:within:])){_FILLERS}\Z"
        )
        self.no_lead = cue(rf"(?:[-–—•=]\s|[:assent regrets softeners:][,，]?)?{_FILLERS}")
        self.conclusion = cue(r"\W*+[:concluders:]")
        self.topic_subject = cue(
            r"\W*+(?:[:concluders:],? ?)?[:articles:] ?(?:[:final qualifiers overall:] ?)?"
            r"[:topics things scores:]"
        )
        self.pronoun_subject = cue(r"[:subjects:] ?[:copulas impressions:].*[:articles:]\W*+\Z")

        # What keeps it from being asserted.
        self.clause_break = cue(
            rf"[,;，；、—]| --? |{NOT_IN_WORD}(?:[:contrasts:]|[:and:] [:concluders:])"
        )
        self.infinitive = cue(r"[:infinitive:] \Z")
        self.hedge = cue("[:hedges rejections:]")
        self.doubt = cue(r"[:negations or because:]|\A\W*+[:conditions concessions:]")
        self.own_voice = cue(
            rf"{NOT_IN_WORD}"
            r"(?:\A|[^\w\s]|\d|[^\x00-\u052f]|[:concluders and contrasts fillers:]"
            r"|(?:[:speaker we:](?: \w++){0,3}? [:believing choosing:]|[:showing:])"
            r"(?: [:reasons:])?)\s*+\Z"
        )
        self.other_heading = cue(r"(?![:answer verdicts scores topics concluders:])[^\W\d]{3,}+:")
        self.hearsay = cue("[:examples reported:]")
        self.opening_reason = cue(r"\W*+[:because:]")
        self.condition = cue("[:conditions:]")
        self.speaker = cue("[:speaker:]")
        self.belief = cue("[:choosing believing:]")
        self.label_before = cue(
            rf"{NOT_IN_WORD}(?P<article>[:articles:] )?[:answer asides:] ?[:copulas:]{_FILLERS}\Z"
        )
        self.bound = as_written(
            rf"{NOT_IN_WORD}(?:[:bounds:]|[-–−+×*/÷^<>≤≥±√~]|\\[a-z]++)\s*+[:articles:]?\W?\Z"
        )

        # What follows it.
        self.endorsement = cue(
            rf"{_CLOSERS}(?:[:option_names:]\s*+)?(?:[:copulas impressions:]{_FILLERS})?"
            r"[:endorsements:]"
        )
        self.copula_after = cue(rf"{_CLOSERS}[:units topics things:]?\s*+[:copulas_after:]\W*+\Z")
        self.ending = cue(
            rf"{_CLOSERS}(?:[:topics things option_names particles units:]\s*+){{0,2}}"
            r"(?:\Z|[^\w\s/+#%=<>~−-]|[-–—]\s"
            r"|[:reasons because contrasts afterwords copulas_after:]"
            r"|[:and:] [:subjects articles:])"
        )
        self.new_clause = cue(r" [:subjects speaker:]")
        self.predicate = as_written(
            rf"{_CLOSERS}(?![A-Z])[:copulas impressions yields and negations:] "
        )
        self.copula_next = as_written(rf"{_CLOSERS}(?![A-Z])[:copulas:] ")
        self.reason = cue("[:reasons because relatives:]")
        self.concluder = cue("[:concluders:]")
        self.contrast = cue("[:contrasts:]")
        self.negation = cue("[:negations:]")
        self.rejection = cue(rf"[:copulas:]{_FILLERS}[:rejections:]")
        self.alternative = cue(
            rf"{_CLOSERS}[,;，(]?\s*+[:or:]|.*?(?:[:or:]|/)\s*+[:hedges:]?{_FILLERS}{VALUE}"
        )
        self.named_option = cue(rf"[:option_names:] ?{VALUE}")
        self.equated = cue(
            rf"[:relatives:] [:copulas:]{_FILLERS}{VALUE}(?: [^\W\d]++){{0,2}}\W*+\Z"
        )
        self.joiner = cue(rf"[)\]）】]*+(?:[\s,，、&+]|[:and joiners ranges:])++{_FILLERS}")
        self.article = cue(r"[:articles:]\s*+\Z")
        self.conjunction = cue("[:and:]")
        self.modifier = as_written(
            r"\s*+(?:[-–−+×*/÷^±√π%‰²³=<>≤≥](?! [^\W\d]{3})|\\(?!text)[a-z]"
            r"|(?:\w++ ){0,2}?[:units:]?[:bounds_after:]|\w*+, [:bounds_after:]\W*+\Z)"
        )


cues_for = from_plugins(Cues)
