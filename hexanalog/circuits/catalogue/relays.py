"""The ideal amplifiers and relays from which the selector of `--lamps` is made. Nobody sells them."""

from hexanalog.circuits.catalogue.part_type import Model, PartType, pins

_SOURCE = "This project's own ideal part."
# A contact is closed while its third node is 2.5 V above its fourth, and `trip` while it is above it at all.
_CONTACT = ".model contact sw vt=2.5 ron=0.1 roff=1e9"
_TRIP = ".model trip sw vt=0 ron=0.1 roff=1e9"
_COMPARATOR = (
    "* The amplifier stands on its own output, so the comparator stays tripped.",
    "Eamplifier amplified tripped plus minus {gain}",
    "Strip logic tripped amplified 0 trip",
    "Rtripped tripped 0 100k",
)
_LAMP = (
    "* The lamp takes 10 ms to warm up.",
    "Rserved served 0 100k",
    "Rwarm served lamp 100k",
    "Cwarm lamp 0 100n",
)
_STAGE_PINS = "plus minus tripped in out lamp logic"

AMPLIFIER = PartType(
    name="amplifier",
    description="An ideal amplifier, whose value is an expression for its voltage",
    pins=pins("out reference"),
    model=Model("B"),
    source=_SOURCE,
)
CURRENT_AMPLIFIER = PartType(
    name="current-amplifier",
    description="An ideal amplifier, whose value is its amps for each volt",
    pins=pins("from to plus minus"),
    model=Model("G"),
    source=_SOURCE,
)
CONTACT = PartType(
    name="contact",
    description="A relay's contact, which is closed while its third node is 2.5 V above its fourth",
    pins=pins("a b coil coil_return"),
    model=Model("S", "contact", (_CONTACT,)),
    source=_SOURCE,
)
TOUCH = PartType(
    name="touch",
    description="Two cells of the copy touch while both are closed",
    pins=pins("a b a_closed b_closed"),
    model=Model(
        "X",
        "touch",
        (
            _CONTACT,
            ".subckt touch a b a_closed b_closed",
            "Sa a between a_closed 0 contact",
            "Sb between b b_closed 0 contact",
            "Rbleed between 0 1Meg",
            ".ends",
        ),
    ),
    source=_SOURCE,
)
GREATEST_STAGE = PartType(
    name="greatest-stage",
    description="What each free site has: a comparator, its contacts in the chain, and a lamp",
    pins=pins(_STAGE_PINS),
    model=Model(
        "X",
        "stage",
        (
            _CONTACT,
            _TRIP,
            f".subckt stage {_STAGE_PINS} gain=1",
            *_COMPARATOR,
            "Sserve in served tripped 0 contact",
            "Shand_on in out logic tripped contact",
            *_LAMP,
            ".ends",
        ),
    ),
    source=_SOURCE,
)
WEAKEST_STAGE = PartType(
    name="weakest-stage",
    description="What each free cell has: a comparator, its contacts in the chain, a timer and a lamp",
    pins=pins(f"{_STAGE_PINS} closed apart"),
    model=Model(
        "X",
        "stage",
        (
            _CONTACT,
            _TRIP,
            f".subckt stage {_STAGE_PINS} closed apart gain=1",
            *_COMPARATOR,
            "Sserve in served tripped done contact",
            "Shand_on in out logic tripped contact",
            "Shand_back in out done 0 contact",
            "* While the sides stay apart, a served cell's timer runs, and after 0.14 ms the cell is done.",
            "Stimer apart charging served 0 contact",
            "Rtimer charging timer 10k",
            "Ctimer timer done 20n",
            "Rreset timer done 1Meg",
            "Sdone logic done timer 0 contact",
            "Rdone done 0 1k",
            "* In the copy of the board, the cell is closed from the moment that it is served.",
            "Strial logic closed served 0 contact",
            "Skeep logic closed done 0 contact",
            "Rclosed closed 0 100k",
            *_LAMP,
            ".ends",
        ),
    ),
    source=_SOURCE,
)
