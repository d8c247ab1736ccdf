"""Physical constants, from CODATA 2022 and the IAU."""

from msgspec import Struct


class Constant(Struct, frozen=True):
    """`names` is a pattern that starts with the title. `symbol` is a pattern for its symbols.

    `tolerance` is the relative error of the values that courses commonly use for it.
    """

    value: float
    unit: str
    names: str
    symbol: str = ""
    tolerance: float = 0.002


_OF = r"(?:rest )?{0} of (?:the |an? )?{1}|{1}(?:'s)? (?:rest )?{0}"

# fmt: off
CONSTANTS = {
    "c": Constant(299_792_458, "m/s", "speed of light|lichtgeschwindigkeit|vitesse de la lumière"
                  "|velocidad de la luz|光速", "c"),
    "h": Constant(6.62607015e-34, "J s", "Planck constant|planck'?s constant|constante de planck"
                  r"|planck\w* wirkungsquantum|普朗克常[数量]", "h"),
    "hbar": Constant(1.054571817e-34, "J s", r"reduced Planck constant|reduced planck's constant"
                     "|h-?bar", "ħ|ℏ", 0.006),
    "hc": Constant(1.98644586e-25, "J m", "product hc", "hc"),
    "G": Constant(6.6743e-11, "N m^2/kg^2",
        "gravitational constant|gravitationskonstante|引力常[数量]"
                  r"|constant of gravitation|constante (?:de )?gravita\w+", "G"),
    "g": Constant(9.80665, "m/s^2", "standard gravity|acceleration (?:due to|of) gravity|重力加速度"
                  "|gravitational acceleration|(?:erd|fall)beschleunigung", "g", 0.02),
    "qe": Constant(1.602176634e-19, "C",
        "elementary charge|elementarladung|charge élémentaire|元电荷"
                   "|carga elemental|charge (?:of|on) (?:the |an? )?(?:electron|proton)"
                   "|electron charge", "e"),
    "me": Constant(9.1093837139e-31, "kg", "electron mass|" + _OF.format("mass", "electron"),
    "m_e"),
    "mp": Constant(1.67262192595e-27, "kg", "proton mass|" + _OF.format("mass", "proton"), "m_p"),
    "mn": Constant(1.67492750056e-27, "kg", "neutron mass|" + _OF.format("mass", "neutron"), "m_n"),
    "amu": Constant(1.66053906892e-27, "kg", "atomic mass unit|atomic mass constant"),
    "kB": Constant(1.380649e-23, "J/K",
        "Boltzmann constant|boltzmann's constant|boltzmann-?konstante"
                   "|constante de boltzmann|玻尔兹曼常[数量]", "k_B|k"),
    "NA": Constant(6.02214076e23, "/mol", "Avogadro constant|avogadro(?:'s)?[ -](?:constant|number"
                   "|konstante|zahl)|(?:nombre|constante|número) d(?:'|e )avogadro|阿伏加德罗常数",
                   "N_A"),
    "Rgas": Constant(8.314462618, "J/(mol K)", "gas constant|gaskonstante|气体常[数量]"
                     "|constante de(?:s gaz parfaits| los gases)", "R"),
    "Faraday": Constant(96485.33212, "C/mol", "Faraday constant|faraday's constant", "F"),
    "sigma": Constant(5.670374419e-8, "W/(m^2 K^4)", "Stefan–Boltzmann constant"
                      "|stefan(?:'s|.boltzmann)[ -][ck]onstante?", "σ"),
    "eps": Constant(8.8541878188e-12, "F/m", "vacuum permittivity|electric constant"
                    "|permittivity of (?:free space|(?:a |the )?vacuum)", "[εϵ]_?[0₀]"),
    "muzero": Constant(1.25663706127e-6, "N/A^2", "vacuum permeability|magnetic constant"
                       "|permeability of (?:free space|(?:a |the )?vacuum)", "μ_?[0₀]"),
    "ke": Constant(8.9875517862e9, "N m^2/C^2", "Coulomb constant|coulomb's constant", "k_e|k"),
    "wien": Constant(2.897771955e-3, "m K", "Wien constant|wien(?:'s)? (?:displacement )?constant"),
    "rydberg": Constant(10_973_731.568, "/m", "Rydberg constant"),
    "Ry": Constant(2.179872361103e-18, "J", "Rydberg energy"),
    "hearing": Constant(1e-12, "W/m^2", "reference sound intensity"),
    "year": Constant(31_557_600, "s", "Julian year"),
    "bohr": Constant(5.29177210544e-11, "m", "Bohr radius", "a_0"),
    "alpha": Constant(7.2973525643e-3, "", "fine-structure constant|fine structure constant", "α"),
    "atm": Constant(101_325, "Pa", "standard atmospheric pressure|standard atmosphere"
                    "|atmospheric pressure", "", 0.014),
    "zero": Constant(0, "K",
        "absolute zero|absoluter nullpunkt|zéro absolu|cero absoluto|绝对零度"),
    "au": Constant(149_597_870_700, "m", "astronomical unit", "", 0.004),
    "Mearth": Constant(5.9722e24, "kg", "mass of the Earth|" + _OF.format("mass", "earth"),
    "", 0.005),
    "Rearth": Constant(6.371e6, "m", "radius of the Earth|" + _OF.format("radius", "earth"),
    "", 0.005),
    "Msun": Constant(1.9884e30, "kg", "solar mass|" + _OF.format("mass", "sun"), "", 0.006),
    "sound": Constant(343, "m/s", "speed of sound|schallgeschwindigkeit|vitesse du son", "", 0.04),
}
# fmt: on
