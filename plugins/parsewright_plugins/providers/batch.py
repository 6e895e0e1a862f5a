"""A line of a batch's results, which holds a provider's response or its error."""

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript


class BatchResult(Provider):
    def recognises(self, message: Fields) -> bool:
        get = message.get
        if get("custom_id") is not None or get("recordId") is not None:
            return True
        is_keyed = get("key") is not None or get("request") is not None
        return is_keyed and (get("response") is not None or get("error") is not None)

    def read(self, message: Fields, transcript: Transcript) -> None:
        result, response = message.part("result"), message.part("response")
        status = response.get("status_code")
        body = (
            result.get("message")
            or response.get("body")
            or message.get("modelOutput")
            or response.raw
        )
        if error := message.get("error") or result.get("error"):
            transcript.fail(error)
        elif not body or (isinstance(status, int) and status >= 300):
            transcript.fail(body or result.get("type") or message.get("status") or "no response")
        else:
            transcript.read(Fields(body))


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [BatchResult()]
