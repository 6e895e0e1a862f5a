from xml.etree import ElementTree

import pytest
import xmltodict
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from parsewright import OutputParserException, TruncatedReplyError, XMLOutputParser
from strategies import chunked, outcome, seeded

parser = XMLOutputParser()
tags = st.sampled_from(["a", "b", "item", "名"])
content = st.text("ab <>&\"'\n]`é", max_size=5)


def element(tag, attributes, text, children):
    built = ElementTree.Element(tag, attributes)
    built.text = text
    for child, tail in children:
        built.append(child)
        child.tail = tail
    return built


def elements(children):
    return st.builds(element, tags, st.dictionaries(tags, content, max_size=2), content, children)


documents = st.recursive(
    elements(st.just([])),
    lambda inner: elements(st.lists(st.tuples(inner, content), max_size=3)),
    max_leaves=6,
).map(lambda root: ElementTree.tostring(root, encoding="unicode"))


@seeded
@given(documents)
def test_dict_shape_is_xmltodicts(document):
    assert XMLOutputParser(shape="dict").parse(document) == xmltodict.parse(document)


@seeded
@given(documents, st.integers(0, 200), st.sampled_from(["", "&", "<", "</a>", "<!--", "\r\n"]))
def test_expat_agrees_with_the_lenient_reader(document, at, slip):
    reply = f"Here:\n```xml\n{document[:at]}{slip}{document[at:]}\n```"
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


@seeded
@given(documents)
def test_no_proper_prefix_gives_a_value(document):
    for length in range(len(document)):
        with pytest.raises(OutputParserException):
            parser.parse(document[:length])


@seeded
@given(chunked(documents))
def test_streams_agree_with_parse(chunks):
    whole = parser.parse("".join(chunks))
    assert list(parser.parse_stream(chunks))[-1] == whole
    [(tag, entries)] = whole.items()
    if isinstance(entries, list):
        assert list(parser.parse_items(chunks, at=tag)) == entries


def test_a_complete_inner_element_is_no_answer():
    with pytest.raises(TruncatedReplyError) as caught:
        parser.parse("The list is <list><item>one</item><item>tw")
    assert caught.value.partial == {"list": [{"item": "one"}, {"item": "tw"}]}


@pytest.mark.parametrize("joiner", ["and", "or", "plus", "和"])
def test_tags_that_a_sentence_only_names_are_no_answer(joiner):
    sentence = f"Put it between <a> {joiner} </a>."
    assert parser.parse(f"{sentence}\n<a>1</a>") == {"a": "1"}
    with pytest.raises(OutputParserException):
        parser.parse(sentence)


def test_entity_definitions_are_refused():
    with pytest.raises(OutputParserException, match="entity"):
        parser.parse('<!DOCTYPE a [<!ENTITY x "y">]>\n<a>&x;</a>')


def test_reasoning_tags_inside_the_root_are_data():
    reply = "<think>hm</think><reply><thinking>so</thinking><s>ok</s></reply>"
    assert parser.parse(reply) == {"reply": [{"thinking": "so"}, {"s": "ok"}]}


def test_tags_choose_between_documents():
    assert XMLOutputParser(tags=["b"]).parse("<a>1</a>\n<b>2</b>") == {"b": "2"}


class Book(BaseModel):
    id: str
    pages: int
    genres: list[str]
    authors: list[str] = []
    note: str | None = None


def test_typed():
    reply = """<book id="007"><Pages> 12 </Pages><genres><genre>a</genre></genres>
    <authors>x</authors><authors>y</authors><note/></book>"""
    typed = XMLOutputParser(pydantic_object=Book)
    assert typed.parse(reply) == Book(id="007", pages=12, genres=["a"], authors=["x", "y"])
    with pytest.raises(OutputParserException, match=r"Pages: .*line 1, column 16"):
        typed.parse(reply.replace("12", "many"))
