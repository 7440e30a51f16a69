"""Units, and the ways in which they are written."""

from dataclasses import dataclass
from fractions import Fraction

# A unit a line: how it is typed straight after a number, its name, and its other spellings. A spelling with `?` has
# other meanings, and is a unit only after a number.
_TABLE = """
    in? inch inches inchs " '' ” ″ zoll pouces pulgadas
    ft foot? feet foots? ' ’ ′
    yd yard? yards? yds
    mi? mile miles
    mm millimeter millimeters millimetre millimetres
    cm centimeter centimeters centimetre centimetres
    m? meter? meters? metre metres
    km kilometer kilometers kilometre kilometres
    sqft square_foot square_feet sq._ft sq_feet sq_foot square_ft sf?
    cuft cubic_foot cubic_feet cu._ft cubic_ft cu_feet cf? cu?
    lb pound? pounds? lbs
    oz ounce ounces
    floz fluid_ounce fluid_ounces fl._oz
    kg kilogram kilograms kilo? kilos?
    g? gram grams gramm grammes gramos gr?
    mg milligram milligrams
    mcg microgram micrograms µg
    ton? ton? tons?
    gal? gallon gallons gals?
    qt quart quarts qts
    pt? pint pints
    l? liter liters litre litres litros ltr
    ml milliliter milliliters millilitre millilitres
    cc? cc?
    tbsp tablespoon tablespoons
    tsp? teaspoon teaspoons
    v? volt volts vlt
    w? watt watts
    kw kilowatt kilowatts
    a? amp? amps? ampere amperes
    ah? amp_hour amp_hours
    mah mah
    ohm ohm ohms
    hp? horsepower horse_power
    btu btu btus
    psi psi
    cfm cfm
    gpm gpm
    gph gph
    gpf gpf
    rpm rpm
    mph mph
    lm? lumen lumens
    k? kelvin
    db? decibel decibels
    hz hertz
    khz kilohertz
    mhz megahertz
    ghz gigahertz
    kb kilobyte kilobytes
    mb megabyte megabytes meg? megs?
    gb? gigabyte gigabytes gig? gigs?
    tb? terabyte terabytes
    mp? megapixel megapixels
    ga? gauge? gage? guage?
    awg awg
    mil? mil? mils?
    deg degree? degrees? °
    hr? hour hours hrs
    min? minute minutes mins
    yr year years yrs
    mo? month months mos?
    pk pack? packs? pck pak?
    pc? piece? pieces? pcs?
    ct? count?
    kt? karat karats
    ply? ply?
    ch? channel? channels?
    spd speed?
    tc? thread_count
    pin? pin? pins?
    way? way?
"""


@dataclass(frozen=True, eq=False)
class Unit:
    short: str
    name: str
    spellings: tuple[str, ...]
    words: tuple[str, ...]
    """The spellings that mean nothing else."""


def _unit(line: str) -> Unit:
    marked = [spelling.replace("_", " ") for spelling in line.split()]
    spellings = [spelling.rstrip("?") for spelling in marked]
    words = [spelling for spelling in marked if spelling[0].isalpha() and not spelling.endswith("?")]
    return Unit(spellings[0], spellings[1], tuple(dict.fromkeys(spellings)), tuple(dict.fromkeys(words)))


UNITS = [_unit(line) for line in _TABLE.strip().split("\n")]
_BY_SHORT = {unit.short: unit for unit in UNITS}
SCALES: dict[Unit, tuple[Unit, Fraction]] = {
    _BY_SHORT[large]: (_BY_SHORT[small], Fraction(times))
    for large, small, times in [
        ("ft", "in", 12),
        ("cm", "mm", 10),
        ("m", "mm", 1000),
        ("kg", "g", 1000),
        ("l", "ml", 1000),
    ]
}
"""The units that are an exact number of a smaller one."""
