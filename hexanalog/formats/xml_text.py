"""XML names its own encoding, so its parser reads its bytes."""

from xml.parsers import expat

from hexanalog.basics.errors import InputError

XML_START = b"<?xml"


def decode_xml(data: bytes, name: str) -> str:
    """The document's text as it is written, with no entity expanded."""
    pieces: list[str] = []
    parser = expat.ParserCreate()
    parser.DefaultHandler = pieces.append
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:  # the last two are for its encoding
        raise InputError(
            f"{name} is not well-formed XML, or not in the encoding that it names: {error}."
        ) from None
    return "".join(pieces)
