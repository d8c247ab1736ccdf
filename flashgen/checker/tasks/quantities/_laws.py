"""The variables and laws of introductory physics. `Table` describes the notation."""

from msgspec.structs import replace

from flashgen.checker.toolkit.quantities.solver import Table, Variable

_WATER = "water|wasser|eau|agua|水|lake|pool"
_MATERIAL = r"steel|iron|copper|alumin|lead\b|metal|glass|wood|oil\b|helium"
_REST = r"rest\b|dropp|released|falls?\b|fall(?:ing|en)|ruhe|repos|静止|自由"
_STOP = r"stop|to rest|brak|halt"
_SLOWING = r"decel|brak|slow|retard"
_FALL = r"drop|fall|fell|released|slid|swing|fällt|chute|tombe|cae|自由下?落"
_UPWARD = r"(?:straight|vertically) up|(?:thrown|launched|fired|tossed|shot|kicked) up|senkrecht"
_LAUNCH = r"launch|thrown|fired|kicked|projectile|shot|hit"
_INCLINE = r"inclin\w*|ramp|slope|schiefe|斜面"
_CIRCLE = r"circ|centripet|zentripet|centrípet|curve|bend|orbit|kreis|向心|圆周"
_ORBIT = r"orbit|satellite"
_SPRING = r"spring|feder|ressort|resorte|muelle|弹簧|oscillat"
_PENDULUM = r"pendul|pendel|péndulo|单摆"
_PHOTON = r"photon|fotón|光子|quantum"
_LIGHT = (
    r"light|radio|photon|laser|microwave|electromagnetic|x-ray|fm\b|licht|lumière|luz|光|电磁波"
)
_SERIES = r"series|série|serie|reihe|串联"
_PARALLEL = r"parall[eè]l|paralelo|并联"
_STICK = r"stick|inelastic|couple|embed|lock|together|lodge"
_ELASTIC = r"(?<!in)elastic & !angle|°|glanc"
_ALTITUDE = r"altitude|above (?:the )?(?:earth|surface)"
_REMAINDER = (
    r"left|remain|undecayed|activity|übrig|reste|queda|剩"
    r"|(?:mass|amount|rate|concentration|level|how much(?: of (?:an? )?#)?(?: is there)?) after"
)
_GAS = r"gas|gaz|气体|air\b|balloon|isotherm|boyle|charles"
_HALF_LIFE = r"half.li[fv]e|halbwertszeit|demi-vie|semivida|vida media|半衰期"
_DIVERGING = r"diverg\w+|concave lens|convex mirror"
_CONVERGING = r"?converg\w+|convex lens|concave mirror"
_MATTER_WAVE = r"broglie|wavelength|wellenlänge|onde|onda|波长|photon"
_REBOUND = r"rebound|bounc|returns? (?:it )?at|straight back|opposite direction"
_PERPENDICULAR = r"right angles|perpendicular|north.*east|east.*north"
_HYDROGEN = r"hydrogen|wasserstoff|hydrogène|hidrógeno|氢"
_WHOLE_CIRCUIT = r"@total|battery|source|supply|circuit|combination"
_BODY = r"moon|mars|planet|jupiter"
_SPEED = r"speed|velocity|how fast|geschwindigkeit|vitesse|velocidad|rapidez|(?<!加)速[度率]"
_ENERGY = r"energ|énerg|能"
_WORK = r"work|arbeit|travail|trabajo|功(?!率)"
_FORCE = (
    r"force|kraft|fuerza|tension|thrust|resultant|vector sum|upthrust|scale read|apparent weight|力"
)

# fmt: off
_VARIABLES = {
    "t": Variable("s", r"time|how long|when|zeit|wie lange|temps|durée|tiempo|时间|多久|how old"
        r"|age\b"),
    "s": Variable("m", r"distance|how far|displacement|range|strecke|wie weit|distancia|距离|位移"),
    "y": Variable("m", r"height|how high|how deep|depth|how far|höhe|hauteur|altura|高度"),
    "x": Variable("m", r"extension|thickness|compress|stretch|amplitude|how far|elongation|expan"
        r"|change in length|longer"),
    "L": Variable("m", r"length|how long|länge|longueur|longitud|长度",
        r"@ long|length(?: \w+)? @"),
    "r": Variable("m", r"radius|distance|separation|how far|rayon|radio|半径",
                  r"radius(?: \w+)? @|r ?= ?@|@ (?:radius|apart|away|from)"),
    "D": Variable("m", "diameter", r"diameter(?: \w+)? @|@ (?:in )?diameter"),
    "A": Variable("m^2", "area|fläche|aire|área|面积"),
    "Vol": Variable("m^3", "volume|体积"),
    "v": Variable("m/s", _SPEED, r"(?:to|reach\w*|final \w+(?: \w+)?|v ?=) ?@"),
    "u": Variable("m/s", r"initial speed|initial velocity|launch speed",
                  r"(?:from|initial\w*(?: \w+){0,2}|(?:u|v_?[0₀]) ?=) ?@", {_REST: (0,)}),
    "w": Variable("m/s", "", r"@(?! \w+ rest)", {"at rest|stationary|parked": (0,)}),
    "vwave": Variable("m/s", _SPEED, "speed of sound(?: \\w+)? @",
        {rf"^(?!.*(?:{_MATERIAL}|water|sonar)).*(?:thunder|siren|sound|schall|echo|pipe"
        rf"|tube)": (343, 340, 330)}),
    "a": Variable("m/s^2",
        r"acceleration|accel|decel|\w*beschleunigung|accélération|aceleración|加速度"),
    "gs": Variable("m/s^2", r"gravitational acceleration|gravity|field strength|g\b"),
    "m": Variable("kg", r"mass|masa|质量", "",
                  {"electron": (9.1094e-31,), "proton": (1.6726e-27,), "neutron": (1.6749e-27,)}),
    "M": Variable("kg", "mass", "", {"earth": (5.972e24,)}),
    "F": Variable("N", _FORCE), "Fg": Variable("N", r"weight|weigh|gewicht|poids|peso|重力"),
    "Ff": Variable("N", r"friction|reibung|frottement|rozamiento|摩擦力",
                   r"(?:friction|drag|resist)\w*(?: force)?(?: of| is)? @|@ (?:of )?(?:fric|drag"
                   r"|resis)"),
    "mu": Variable("n", r"coefficient of friction|coefficient|μ"),
    "theta": Variable("rad", r"angle|winkel|ángulo|角"),
    "K": Variable("J", r"kinetic energy|ke\b|kinetische|énergie cinétique|energía cinética|动能"),
    "U": Variable("J", rf"energy|{_ENERGY}|g?pe\b"), "W": Variable("J", f"{_WORK}|{_ENERGY}"),
    "P": Variable("W", r"power|leistung|puissance|potencia|功率|rate of|luminosity"),
    "p": Variable("kg m/s", r"momentum|impuls|quantité de mouvement|动量|冲量"),
    "k": Variable("N/m", r"spring constant|force constant|stiffness|federkonstante|raideur|k\b"),
    "T": Variable("s", r"period|période|período|periodendauer|周期"),
    "f": Variable("Hz", r"frequency|(?<=d |h )harmonic|fundamental|frequenz|fréquence|frecuencia"
    r"|频率|pitch"),
    "omega": Variable("rad/s", r"angular speed|angular (?:velocity|frequency)|pulsation|ω|角[速频]"
                      "|kreisfrequenz|winkelgeschwindigkeit"),
    "alpha": Variable("rad/s^2", "angular acceleration"),
    "J": Variable("kg m^2", r"moment of inertia|rotational inertia|trägheitsmoment|转动惯量"),
    "tau": Variable("N m", r"torque|moment\b|drehmoment|力矩"),
    "Lz": Variable("kg m^2/s", "angular momentum|drehimpuls"),
    "lam": Variable("m", r"wavelength|wellenlänge|longueur d'onde|longitud de onda|波长|λ",
                    r"wavelength(?: \w+)? @|λ ?= ?@|@ (?:light|laser)"),
    "n": Variable("n", r"refractive index|index|brechungsindex|indice|折射率"),
    "fl": Variable("m", r"focal length|brennweite|focale|焦距",
                   r"(?:focal length|brennweite|focale?)(?: \w+)? @|f ?= ?@|@ focal"),
    "do": Variable("m", "object distance", r"object(?: \w+){0,3} @|@ (?:from|in front)|[uo] ?= ?@"),
    "di": Variable("m", r"image distance|image|bildweite|像距", r"image(?: \w+){0,3} @|@ behind"),
    "mag": Variable("n", "magnification"), "dpt": Variable("/m", r"power"),
    "rho": Variable("kg/m^3", r"density|dichte|masse volumique|densidad|密度", "",
                    {r"sea|ocean": (1025, 1000), _WATER: (1000,), "mercury": (13_600,)}),
    "pr": Variable("Pa", r"pressure|druck|pression|presión|压强|stress"),
    "Y": Variable("Pa", "Young modulus|young modulus|young's modulus"),
    "Q": Variable("J", rf"heat|wärme|chaleur|calor|热量|{_ENERGY}"),
    "dU": Variable("J", r"change in (?:its |the )?internal energy|δ ?u|internal energy"),
    "cs": Variable("J/(kg K)", "specific heat", "",
        {f"^(?!.*(?:{_MATERIAL})).*(?:{_WATER})": (4186,)}),
    "Lh": Variable("J/kg", "latent heat", "", {f"^(?!.*(?:{_MATERIAL})).*ice": (334e3,)}),
    "Th": Variable("K", r"temperature|temperatur|température|温度"),
    "dT": Variable("K", r"temperature change|temperature (?:rise|increase)|(?:change|rise) in temp",
                   is_difference=True),
    "eta": Variable("1", r"efficiency|wirkungsgrad|rendement|rendimiento|eficiencia|效率"),
    "N": Variable("mol", r"amount|moles|stoffmenge"),
    "S": Variable("J/K", "entropy change|entropy"),
    "V": Variable("V", r"voltage|rms value|potential|p\.?d\b|emf|spannung|tensi[oó]n|voltaje|电压"
        r"|电动势"),
    "I": Variable("A", r"current|strom|courant|intensité|corriente|电流"),
    "R": Variable("ohm", r"resistance|\w*widerstand|résistance|resistencia|电阻"),
    "X": Variable("ohm", "reactance|impedance", "reactance(?: \\w+)? @"), "res": Variable("ohm m",
    "resistivity"),
    "C": Variable("F", r"capacitance|kapazität|capacité|capacidad|电容"),
    "H": Variable("H", "inductance"), "tc": Variable("s", r"time constant|τ|zeitkonstante|时间常数"
                                                     "|constante de t"),
    "q": Variable("C", r"charge|ladung|carga|电荷", "", {"electron|proton": (1.6022e-19,)}),
    "E": Variable("V/m", r"electric field|field|feldstärke|champ|campo|场强"),
    "B": Variable("T", r"magnetic field|field|flux density|b\b|champ|campo|磁感应强度"),
    "Phi": Variable("Wb", "flux"), "turns": Variable("n", "turns"), "Int": Variable("W/m^2",
    "intensity"),
    "dB": Variable("n", r"level|db\b|decibel"), "ratio": Variable("n"),
    "gamma": Variable("n", r"Lorentz factor|lorentz factor|γ|gamma"),
    "half": Variable("s", f"half-life|{_HALF_LIFE}",
                     rf"(?:{_HALF_LIFE})(?: [^\s@]+){{0,4}}? ?@|@ half"),
    "rate": Variable("/s", "decay constant"), "Z": Variable("X"), "left": Variable("X"),
    "level": Variable("n"), "particles": Variable("n", "electrons|photons|molecules|atoms"),
    "lines": Variable("/m"),
    "arm": Variable("m", "distance|where|how far"),
    "gap": Variable("m", "fringe spacing|fringe|spacing"),
    "screen": Variable("m", "", "screen.{0,14}@|@ (?:away|from)"),
    "slit": Variable("m", "", r"@ apart|(?:separat|spac|width)\w*(?: \w+)? @|d ?= ?@"),
    "massflow": Variable("kg/s"), "linear": Variable("kg/m"), "expansion": Variable("/K"),
    "conductivity": Variable("W/(m K)"),
    "cop": Variable("n", r"coefficient of performance|cop\b"), "molar": Variable("kg/mol"),
    "flow": Variable("m^3/s", "flow rate"), "bmi": Variable("kg/m^2", "BMI|bmi|body mass index"),
    "rhoA": Variable("C/m^2", "surface charge density|surface|density"),
    "rhoL": Variable("C/m", "linear charge density|line|density"), "drag": Variable("kg/s"),
    "GM": Variable("m^3/s^2"), "PhiE": Variable("V m", "electric flux|flux"),
    "density": Variable("/m^3"),
    "kappa": Variable("n", "dielectric constant",
    r"(?:dielectric constant|κ|permittivity)[a-z =]*@"),
    "adiabat": Variable("n", "", r"(?:γ|gamma) ?= ?@", {"monatomic": (5 / 3,),
    "diatomic|air": (1.4,)}),
    "cm": Variable("J/(mol K)"), "viscosity": Variable("Pa s"), "strain": Variable("1", "strain"),
    "activity": Variable("Bq", "activity"), "life": Variable("s", "mean life|lifetime"),
    "revolutions": Variable("n", "revolutions|turns"), "com": Variable("m",
    r"cent(?:er|re) of (?:mass|grav)"),
    "size": Variable("m", "image height|how (?:tall|large|big)|height|size",
    "@ (?:tall|high)|height(?: \\w+)? @"),
    "share": Variable("1"), "phi": Variable("J", "work function"),
}
_VARIABLES |= dict.fromkeys(
    ("g", "c", "h", "G", "kB", "Rgas", "sigma", "eps", "muzero", "ke", "wien", "atm", "qe", "NA",
     "Ry", "hearing", "year", "au", "bohr"),
     Variable("")
)
# The conventional letters of each variable that has others than its name.
_LETTERS = {
    "s": "s d x R Δx", "y": "h H y d", "x": "x A", "L": "L l ℓ d", "r": "r R d", "Vol": "V",
    "v": "v v_0 u v_max v_t v_f", "u": "u v_0 v_i", "vwave": "v c", "gs": "g", "Q": "Q",
    "Fg": "W F", "a": "a a_max a_c", "m": "m M", "F": "F N T",
    "Ff": "f F", "mu": "μ μ_k μ_s", "theta": "θ α θ_c", "K": "K E E_k K_max", "U": "U E W",
    "omega": "ω",
    "alpha": "α", "J": "I", "tau": "τ", "Lz": "L", "lam": "λ", "fl": "f", "rho": "ρ", "pr": "p P",
    "cs": "c", "Th": "T", "eta": "η", "N": "n", "X": "X X_L X_C Z", "res": "ρ", "H": "L", "tc": "τ",
    "q": "q Q e", "Phi": "Φ", "turns": "N", "Int": "I", "linear": "μ", "molar": "M", "Rgas": "R",
    "kB": "k k_B", "ke": "k", "eps": "ε_0 ϵ_0", "muzero": "μ_0", "sigma": "σ", "phi": "φ ϕ W",
    "R": "R R_eq", "C": "C C_eq", "V": "V U ε E", "f": "f ν f_0 f_1", "gap": "y Δy x Δx w β",
    "rhoA": "σ", "rhoL": "λ", "k": "k k_eq k_eff", "drag": "b k c", "screen": "L D", "slit": "d a",
}
_VARIABLES |= {name: replace(_VARIABLES[name], letters=it) for name, it in _LETTERS.items()}

_MECHANICS = (
    ("s = v*t", f"!{_REST}|{_STOP}|accel|{_LAUNCH}|{_CIRCLE}|wave|echo|return|reflect|back"
     f" & ?average|mean"),
    ("s = vwave*t/2", "echo|sonar|(?:sound|pulse|radar).*(?:return|reflect)"),
    ("v = u + a*t", f"!{_SLOWING}|{_STOP}"), ("v = u - abs(a)*t", f"{_SLOWING} & !{_REST}"),
    ("a = (v - u)/t", f"{_SLOWING}|average & ?average & @!speed|velocity"),
    ("a = v/t", f"{_STOP} & ?average"),
    ("s = u*t + a*t^2/2", f"!{_SLOWING}|{_STOP}"), ("s = a*t^2/2", f"{_REST} & !{_STOP}"),
    ("s = u*t - abs(a)*t^2/2", f"{_SLOWING} & !{_REST}|{_STOP}"),
    ("v = sqrt(u^2 + 2*a*s)", f"!{_SLOWING}|{_STOP}"), ("s = v^2/(2*abs(a))", _STOP),
    ("s = (u + v)*t/2", f"accel|uniform & !{_STOP}"), ("s = v*t/2", _STOP),
    ("y = g*t^2/2", f"{_FALL}|horizontally & !slid|swing|{_INCLINE}"),
    ("t = sqrt(2*y/g)*v/v", "horizontally|off & ?horizontal|top|roll"),
    ("v = sqrt(u^2 + 2*g*y)",
     "thrown|launched & cliff|building|roof|tower & @hit|ground|impact & ?top"),
    ("v = u - g*t", f"{_UPWARD} & @after #"), ("y = v*t - g*t^2/2", f"{_UPWARD} & @after #"),
    ("v = g*t", f"{_FALL} & !slid|swing|{_INCLINE}|average"),
    ("v = sqrt(2*g*y)", f"{_FALL}|{_UPWARD}|frictionless|hole & ?{_INCLINE}|bottom|top"),
    ("v = sqrt(2*g*y*m/m)", f"{_FALL}|frictionless & ?{_INCLINE}|bottom|top"),
    ("y = v^2/(2*g)", f"{_UPWARD} & ?initial|top"),
    ("t = v/g", f"{_UPWARD} & @top|highest|max|peak & ?top"),
    ("t = 2*v/g", f"{_UPWARD} & @return|back|in the air|flight|land"),
    ("s = v*sqrt(2*y/g)", "horizontally|rolls off & ?horizontal|top|roll"),
    ("s = v^2*sin(2*theta)/g", f"{_LAUNCH} & ?horizontal & @!high|height|rise"),
    ("y = (v*sin(theta))^2/(2*g)", f"{_LAUNCH} & ?horizontal & @high|height|rise"),
    ("t = 2*v*sin(theta)/g", f"{_LAUNCH} & ?horizontal & @!top|highest|max|peak"),
    ("F = m*a", r"!lift|up\b|upward|hang|vertical|rope|cable|rocket|fall|friction\b"
     r" & ?average|horizontal"),
    ("F = m*(g + a)", r"(?:accelerat\w+ up|up\w* (?:at|with|accel)) & ?elevator|lift|apparent"
     r" & @!net"),
    ("F = m*(g - a)", r"(?:accelerat\w+ down|down\w* (?:at|with|accel)) & ?elevator|lift|apparent"
     r" & @!net"),
    ("F = m*(v - u)/t", f"?average & !{_STOP}|lift|rais|rope|vertical"), ("F = m*v/t",
     f"{_STOP} & ?average"),
    ("F = m*v^2/(2*s)", f"{_STOP} & ?average"),
    ("Fg = m*g", "weigh|gewicht|poids|peso|重力"),
    ("Fg = m*gs", f"?{_BODY} & weigh & !accelerat\\w+ at"),
    ("Ff = mu*m*g", "?horizontal|minimum"), ("Ff = mu*F", "normal"),
    ("a = (F - mu*m*g)/m", "?horizontal & !static|μ_?s"),
    ("a = (F - Ff)/m", "friction|drag|resist"),
    ("s = v^2/(2*mu*g)", f"{_STOP}|skid & ?minimum"),
    ("a = g*sin(theta)", _INCLINE), ("a = g*sin(theta)*m/m", _INCLINE),
    ("a = g*(sin(theta) - mu*cos(theta))", f"{_INCLINE} & !up\\b"),
    ("a = g*(sin(theta) - mu*cos(theta))*m/m", f"{_INCLINE} & !up\\b"),
    ("F = m*g*cos(theta)", f"{_INCLINE} & @normal"), ("mu = tan(theta)", f"{_INCLINE} & ?minimum"),
    ("F = m*g*sin(theta)", f"{_INCLINE} & @parallel|along|down the & ?component|parallel"),
    ("a = (m_1 - m_2)*g/(m_1 + m_2)", f"atwood|pulley & !table|horizontal|{_INCLINE}"),
    ("F = 2*m_1*m_2*g/(m_1 + m_2)", f"atwood|pulley & @tension & !table|horizontal|{_INCLINE}"),
    ("K = m*v^2/2", ""), ("K = p^2/(2*m)", ""), ("K = m*g*y", f"{_FALL} & ?bottom"),
    ("U = m*g*y", r"potential|potenti?el|potencial|g?pe\b|势能|lift|rais"
     r" & ?lift|change|increase|top"),
    ("W = m*g*y", "lift|rais|climb|hoist & ?lift|minimum"),
    ("W = k*(x_2^2 - x_1^2)/2", f"{_SPRING} & from <x_1> to <x_2> & @{_WORK} & !natural|length"),
    ("W = F*s", "?horizontal & !perpendicular|carr|spring|circ"),
    ("W = F*s*cos(theta)", "?horizontal|inclinée"),
    ("W = m*(v^2 - u^2)/2", f"@{_WORK}|change & ?change"), ("W = m*v^2/2", f"{_STOP} & @{_WORK}"),
    ("P = W/t", "?average"), ("P = F*v", ""), ("P = F*s/t", "?average"),
    ("P = m*g*y/t", "?lift|average|minimum|elevator"), ("P = m*g*v", "lift|rais|hoist & ?elevator"),
    ("eta = W_1/W_2", r"<W_1> (?:of )?(?:useful|work)|(?:does|delivers|outputs?) <W_1_>"
     r" & ?efficien"),
    ("v = 2*m_1*v_1/(m_1 + m_2)",
     rf"{_ELASTIC} & <m_1>[^.]*<v_1>.*<m_2>[^.]*rest & @second|target|struck|other"),
    ("v = (m_1 - m_2)*v_1/(m_1 + m_2)", rf"{_ELASTIC} & <m_1>[^.]*<v_1>.*<m_2>[^.]*rest & @first"
     rf"|incoming & ?first"),
    ("W = k*x^2/2", f"@{_WORK}"), ("F = k*x", ""), ("U = k*x^2/2", ""),
    ("k = m*g/x", f"{_SPRING} & hang|hung|suspend"),
    ("v = x*sqrt(k/m)", f"{_SPRING} & !vertical|up"),
    ("p = m*v", ""), ("p = F*t", "?change|average"),
    ("v = (m_1*v_1 + m_2*w)/(m_1 + m_2)",
     f"{_STICK} & !opposite|head.on|toward|north|angle|left|west"),
    ("v = (m_1*v_1 - m_2*v_2)/(m_1 + m_2)",
     f"{_STICK} & opposite|head.on|toward each & ?each|opposite"),
    ("v = m_1*v_1/m_2", r"recoil & <m_1> (?:bullet|shell|ball|projectile)"),
    ("v = m_1*v_1/m_2", r"(?:throws|fires|pushes) an? <m_1> & recoil|backward & ?back"),
    ("v = m_1*v_1/m_2", r"push\w* (?:apart|off)|explo & at rest & <m_1>[a-z ]*<v_1>.*<m_2>"
     r" & ?each"),
    ("P = massflow*g*y", "pump|lift|rais|fall & ?per|each|lift"),
    ("F = m*g", r"@tension & hang|suspend|hold|lift & at rest|stationary|constant (?:speed"
     r"|velocity)"
     r" & !ropes|cables|strings|wires|angle|pulley|water"),
    ("F = F_1 - F_2", r"in air & in water|submerged & @upthrust|buoyan"),
    ("s = c*t", r"(?:light|radio signal|radio waves?) (?:travel|take) & !water|glass|fib|back"
     r"|return"),
    ("a = v^2/r", _CIRCLE), ("F = m*v^2/r", _CIRCLE), ("a = omega^2*r", ""),
    ("F = m*omega^2*r", ""),
    ("v = omega*r", "?roll"), ("v = 2*pi*r/T", _CIRCLE), ("v = sqrt(mu*g*r)", _CIRCLE),
    ("v = sqrt(g*r)", "top & loop|circ & @minimum & ?vertical"),
    ("omega = 2*pi*f", ""), ("omega = 2*pi/T", ""), ("T = 1/f", ""),
    ("tau = F*r", ""), ("tau = F*r*sin(theta)", "!horizontal|vertical"), ("tau = J*alpha", ""),
    ("Lz = J*omega", ""), ("Lz = m*v*r", ""), ("K = J*omega^2/2", "?rotational"),
    ("P = tau*omega", ""),
    ("omega_2 = J_1*omega_1/J_2", "from <J_1>|skater"),
    ("J = 2*m*r^2/5", "solid sphere & !tangent"),
    ("J = m*r^2/2", "dis[ck]|solid cylinder & !rim|edge"),
    ("J = m*r^2", "hoop|ring|point mass & !rim|edge"),
    ("J = m*L^2/12", r"rod\b & cent|middle & !end\b"),
    ("J = m*L^2/3", r"rod\b & end\b"),
    ("F = G*m_1*m_2/r^2", "gravit|attract"),
    ("F = G*m^2/r^2", "gravit|attract & # #|identical|equal|each & !earth|planet & ?identical"
     "|each"), ("gs = G*M/r^2", f"?{_BODY}"),
    ("v = sqrt(2*G*M/r)", f"escape & ?{_BODY}"),
    ("v = sqrt(G*M/r)", f"{_ORBIT} & !escape & ?{_BODY}"),
    ("v = sqrt(GM/r)", f"{_ORBIT} & !escape & ?{_BODY}"),
    *((equation.format(mass), f"{_ORBIT} & {_ALTITUDE} & !escape & ?{_BODY}")
      for equation in ("v = sqrt({}/(r + y))",
      "T = 2*pi*sqrt((r + y)^3/({}))") for mass in ("G*M", "GM")),
    ("gs = G*M/(r + y)^2", f"{_ALTITUDE} & ?{_BODY}"),
    ("T = 2*pi*sqrt(r^3/(G*M))", f"{_ORBIT} & ?{_BODY}"),
    ("T = 2*pi*sqrt(L/g)", _PENDULUM), ("f = sqrt(g/L)/(2*pi)", _PENDULUM),
    ("omega = sqrt(g/L)", _PENDULUM), ("T = 2*pi*sqrt(m/k)", "?vertical"),
    ("f = sqrt(k/m)/(2*pi)", "?vertical"), ("omega = sqrt(k/m)", "?vertical"),
    ("p = m*(v_1 + v_2)", f"{_REBOUND} & @impulse|change & ?change"), ("F = m*(v_1 + v_2)/t",
     f"{_REBOUND} & ?average"),
    ("p = 2*m*v", f"{_REBOUND} & same speed|elastic & @impulse|change & ?change"),
    ("p = m*(v - u)", "@impulse|change & from .* to  & !opposite|revers|back & ?change"),
    ("p = sqrt(2*m*K)", "kinetic"), ("v = u + F*t/m",
     f"!{_SLOWING}|{_STOP}|oppos|lift|rais|rope|friction|up\\b|vertical"),
    ("v = v_1*cos(theta)", "above the horizontal|to the horizontal & @horizontal & ?component"
     "|initial"),
    ("v = v_1*sin(theta)", "above the horizontal|to the horizontal & @vertical & ?component"
     "|initial"),
    ("F = F_1*cos(theta)", "(?:above|to|with) the horizontal & @horizontal comp & ?component"),
    ("F = F_1*sin(theta)", "(?:above|to|with) the horizontal & @vertical comp & ?component"),
    ("F = sqrt(F_1^2 + F_2^2)", f"{_PERPENDICULAR} & resultant|net|sum"),
    ("v = sqrt(v_1^2 + v_2^2)", f"{_PERPENDICULAR}|heads? (?:straight |directly )?across"
     " & !upstream & ?relativ"),
    ("a = (F_1 - F_2)/m", "opposite|oppos\\w+|left.*right|right.*left"),
    ("arm = m_1*arm_1/m_2", "seesaw|see-saw|balanc|lever & !uniform"),
    ("F = F_1*arm_1/arm_2", "lever|balanc & <F_1>[^.]*<arm_1>.*<arm_2> & !uniform"),
    ("U = F*x/2", f"{_SPRING} & stretch|compress|extend"),
    ("K = m_1*m_2*v^2/(2*(m_1 + m_2))", f"{_STICK} & at rest|stationary & @los[st] & @!fraction"),
    ("v = (m_1*v_1 + m_2*w)/(m_1 + m_2)", "完全非弹性|粘在一起|collent|unelastisch & !opposite"),
    ("alpha = omega/t", f"{_REST}|{_STOP} & ?angular"), ("alpha = (omega_2 - omega_1)/t", "from"),
    ("v = omega*x", "amplitude & @max & ?angular|shm"), ("a = omega^2*x",
     "amplitude & @max & ?angular"),
    ("T = year*(r/au)^1.5", f"sun & !comet|perihel|aphel & ?{_BODY}|third law"),
    ("eta = min(P_1, P_2)/max(P_1, P_2)", "input|takes in|draws|consum|suppl & output|deliver"
     "|useful|produc & ?efficien"),
    ("P = eta*P_1", "efficien & @useful|output"), ("P = P_1/eta", "efficien & @input|draw|consum"),
    ("eta = m*g*y/W", "lift|rais & ?efficien"), ("eta = m*g*y/(P*t)", "lift|rais & ?efficien"),
    ("a = 2*g*sin(theta)/3", f"roll & solid cylinder|dis[ck] & {_INCLINE}"),
    ("a = 5*g*sin(theta)/7", f"roll & solid sphere & {_INCLINE}"),
    ("v = sqrt(4*g*y/3)", f"roll & solid cylinder|dis[ck] & ?{_INCLINE}|bottom|top"),
    ("v = sqrt(10*g*y/7)", f"roll & solid sphere & ?{_INCLINE}|bottom|top"),
    ("theta = arctan(v^2/(r*g))", "banked|bank"), ("v = sqrt(r*g*tan(theta))", "banked"),
    ("F = m*(g + v^2/r)", "bottom|lowest & loop|circ|swing & @tension|normal & ?vertical"),
    ("F = m*(v^2/r - g)", "top|highest & loop|circ|hill & @tension|normal & ?vertical"),
    ("W = mu*m*g*s", "friction & ?horizontal & !accel"), ("F = mu*m*g",
     "start|constant|to move & ?minimum|horizontal"),
    ("v = sqrt(u^2 - 2*abs(a)*s)", f"{_SLOWING} & !{_REST}|stop"),
    ("a = (v^2 - u^2)/(2*s)", "from"), ("s = (v^2 - u^2)/(2*a)", f"from & {_SLOWING}"),
    ("s = (u + v)*t/2", f"from & {_SLOWING} & !{_REST}|stop"),
    ("v = v_1 + v_2", "@relative & towards?|opposite|approach & ?each"),
    ("v = v_1 - v_2", "@relative & same direction|overtak & ?each"),
    ("F = m*(v - u)/t", "from & @net|average|resultant & ?average"),
    ("a = m_2*g/(m_1 + m_2)", r"pulley & table & frictionless|smooth & hanging <m_2>"
     r"|<m_2_> (?:\w+ )?hang"),
    ("a = F/(m_1 + m_2)", "connected|contact|tied|joined & !pulley|hang|vertical|rough|friction\\b"
     " & ?horizontal"),
    ("a = F*cos(theta)/m", "(?:above|to|with) the horizontal & frictionless|smooth"),
    ("F = m*g/(2*sin(theta))", "ropes|cables|wires|strings & (?:above|to|with) the horizontal"
     " & ?each"),
    ("Ff = mu*m*g*cos(theta)", f"{_INCLINE} & slid|kinetic|maxim"),
    ("v = m*g/drag", "terminal & linear"), ("F = 6*pi*viscosity*r*v", "stokes|viscous"),
    ("y = v^2/(2*g)", f"{_INCLINE}|hill|coast & frictionless|smooth|coast"),
    ("y = k*x^2/(2*m*g)", f"{_SPRING} & @how high|height & ?vertical"),
    ("x = v*sqrt(m/k)", f"{_SPRING} & @max & !vertical|drop"),
    ("k = k_1 + k_2", _PARALLEL), ("k = 1/(1/k_1 + 1/k_2)", _SERIES),
    ("v = 2*pi*f*x", "amplitude & @max"), ("v = 2*pi*x/T", "amplitude & @max"),
    ("a = (2*pi*f)^2*x", "amplitude & @max"), ("a = (2*pi/T)^2*x", "amplitude & @max"),
    ("a = k*x/m", f"{_SPRING} & @max & !vertical|hang"), ("a = 4*pi^2*r/T^2", _CIRCLE),
    ("com = (m_1*arm_1 + m_2*arm_2)/(m_1 + m_2)", "<m_1>[^.]*?<arm_1>.*<m_2>.*<arm_2> & ?one"),
    ("com = (m_1*arm_1 + m_2*arm_2)/(m_1 + m_2)",
     "<m_1> and <m_2> (?:[a-z]+ )?at x ?= ?<arm_1> and x ?= ?<arm_2> & !from|relative"),
    ("com = (m_1*arm_1 + m_2*arm_2 + m_3*arm_3)/(m_1 + m_2 + m_3)",
     "<m_1>[^.]*?<arm_1>.*<m_2>.*<arm_2>.*<m_3>.*<arm_3>"),
    ("v = m_1*v_1/(m_1 + m_2)", f"{_STICK} & at rest|stationary|block"),
    ("F = massflow*v", "thrust|eject|exhaust & ?per|each"),
    ("v = v_1*ln(m_1/m_2)", "rocket & exhaust & !fuel|propellant & ?change|initial|increase"),
    ("omega = alpha*t", _REST), ("theta = alpha*t^2/2", _REST), ("a = alpha*r", "@tangential"),
    ("revolutions = alpha*t^2/(4*pi)", f"{_REST} & ?angular"), ("theta = omega*t",
     "constant|steady"),
    ("W = tau*theta", ""), ("J = J_1 + m*r^2", "parallel & axis"),
    ("J = 2*m*r^2/3", "hollow sphere|spherical shell & !tangent|thick"),
    ("v = sqrt(g*y)", f"roll & hoop|ring & ?{_INCLINE}|bottom|top"),
    ("K = 3*m*v^2/4", "roll & solid cylinder|dis[ck] & @!rotational|translational"),
    ("K = 7*m*v^2/10", "roll & solid sphere & @!rotational|translational"),
    ("U = G*m_1*m_2/r", "gravitational potential energy"),
    ("U = G*M*m/(2*r)", f"{_ORBIT} & @total energy"),
    ("T = T_1*(r_2/r_1)^1.5", f"{_ORBIT}|kepler & <T_1>[^.]*<r_1>|<r_1_>[^.]*<T_1_> & ?{_BODY}"),
    ("T = 2*pi*r/v", f"{_CIRCLE}"), ("strain = x/L", "strain & ?percent"),
)
_WAVES = (
    ("vwave = f*lam", f"!{_LIGHT}|string|pipe|tube"), ("v = f*lam",
     "?string & !fundamental|harmonic|ends|pipe|tube"),
    ("v = lam/T", "wave"),
    ("lam = c/f", f"{_LIGHT} & !water|glass"), ("v = c/n", ""),
    ("f = vwave/(2*L)", "fundamental & string|open & !closed|one end"),
    ("f = vwave/(4*L)", "fundamental|lowest & closed & !both & ?one end"),
    ("f = f_1*vwave/(vwave - v)",
     r"(?:siren|source|ambulance|train|car)\b.*(?:approach|toward) & stationary|standing|you\b"
     r" & !you (?:are |drive|move|run)"),
    ("f = f_1 - f_2", "beat"), ("Int = P/(4*pi*r^2)", ""), ("Int = P/A", ""),
    ("dB = 10*ln(ratio)/ln(10)",
     "intensity|power & ?times|factor|increase|change & !amplitude|volt|pressure|distance"),
    ("ratio = 10^(dB/10)", r"<dB> ?(?:db|decibel) & @intensity & @times|factor|ratio"
     " & ?times|factor|ratio|increase|change|more"),
    ("Int = hearing*10^(dB/10)", r"<dB> ?(?:db|decibel) & @!times|factor|ratio"),
    ("theta = arcsin(1/n)", "critical|grenzwinkel|limite|临界"),
    ("theta = arcsin(n_1/n_2)", "critical"), ("theta = arcsin(n_2/n_1)", "critical"),
    ("theta = arctan(n)", "brewster"),
    ("theta = arcsin(sin(theta_1)/n)", r"refract"
     r" & from air|air (?:in)?to|in air|(?:enter|hit|strike)s? (?:an? |the )?(?:glass|water)"
     r" & !(?:in)?to air|surface at|inside"),
    ("theta = arcsin(n_1*sin(theta_1)/n_2)", "refract & !surface at"),
    ("di = 1/(1/fl - 1/do)", f"!{_DIVERGING} & {_CONVERGING}"),
    ("di = 1/(1/abs(fl) + 1/do)", _DIVERGING),
    ("fl = 1/(1/do + 1/di)", f"!virtual|{_DIVERGING}|behind the mirror & {_CONVERGING} & @focal"),
    ("mag = fl/(do - fl)", f"!{_DIVERGING} & {_CONVERGING} & focal|f ?="),
    ("U = h*f", _PHOTON), ("U = h*c/lam", _PHOTON), ("p = h/lam", _MATTER_WAVE),
     ("lam = h/sqrt(2*m*K)", _MATTER_WAVE), ("lam = h/(m*v)", _MATTER_WAVE),
    ("K = h*c/lam - phi", "work function"), ("K = h*f - phi", "work function"),
    ("K = U - phi", "work function(?: of| is)? <phi>"),
    ("lam = h*c/phi", "threshold|cut.?off|longest"),
    ("f = phi/h", "threshold|cut.?off"),
    ("U = m*c^2", "rest|equivalent|convert|mass defect & !annihil"),
    ("K = m*c^2*(1/sqrt(1 - (v/c)^2) - 1)", "?relativ"), ("p = m*v/sqrt(1 - (v/c)^2)", "?relativ"),
    ("share = 1/2^count", "<count> half-lives & @left|remain & ?remain|fraction|percent|half"),
    ("left = Z/2^count", "<count> half-lives & @left|remain & ?remain|half"),
    ("gap = lam*screen/slit", "double.slit|two slits|young|slits & @fringe & ?doubl & !single"),
    ("theta = arcsin(lam/slit)",
     "first.order|first (?:bright|minim|dark) & !double.*(?:dark|minim) & ?minimum|first|doubl"),
    ("Int = Int_1*cos(theta)^2", "polari[sz] & !unpolari"),
    ("share = cos(theta)^2", "polari[sz] & !unpolari & ?fraction|percent"),
    ("Int = Int_1*(r_1/r_2)^2", "source|inverse.square"),
    ("v = sqrt(F/linear)", "string|wire|rope"),
    ("gamma = 1/sqrt(1 - (v/c)^2)", "?relativ|factor"),
    ("t = t_1/sqrt(1 - (v/c)^2)",
     r"proper|rest frame|at rest & @lab|earth|observer|dilat & ?relativ"),
    ("L = L_1*sqrt(1 - (v/c)^2)", r"(?:proper|rest) length(?: of| is)? <L_1> & ?relativ"),
    ("left = Z/2^(t/half)", f"{_HALF_LIFE} & @{_REMAINDER}"
     f" & ?remain & @!decayed|gone|fraction|percent"),
    ("left = Z*(1 - 1/2^(t/half))", f"{_HALF_LIFE} & @decayed|gone|eliminated & @!not|un|fraction"
     f"|percent"),
    ("share = 1/2^(t/half)", f"{_HALF_LIFE} & @left|remain & ?remain|fraction|percent"),
    ("t = half*ln(Z_1/Z_2)/ln(2)", _HALF_LIFE), ("half = t*ln(2)/ln(Z_1/Z_2)", f"@{_HALF_LIFE}"),
    ("t = half*ln(share)/ln(2)",
     f"{_HALF_LIFE} & to <share>|<share_> (?:of .* )?(?:remain|left) & ?remain|original"),
    ("rate = ln(2)/half", ""),
    ("dpt = 1/fl", "lens & ?converg|diverg|convex|concave"),
    ("mag = di/do", "@magnification"),
    ("theta = arcsin(lam*lines)", "grating & first.order & ?first"),
    ("theta = arcsin(2*lam*lines)", "grating & second.order"),
    *((f"f = {formula}", f"{name} harmonic & {cue} & ?third & !closed|one end")
      for n, name in enumerate(("second", "third", "fourth", "fifth"), 2)
      for formula, cue in ((f"{n}*f_1", "fundamental & @!fundamental frequency\\?"),
                           (f"{n}*vwave/(2*L)", "string|open"))),
    ("f = f_1*vwave/(vwave + v)", r"(?:siren|source|ambulance|train|car)\b.*(?:away|reced)"
     r" & !you (?:are |drive|move|run)"),
    ("dB = 10*ln(Int/hearing)/ln(10)", "sound|db\\b|decibel"),
    ("s = vwave*t", "thunder"), ("Int = Int_1*cos(theta)^2/2", "unpolari & ?polari"),
    ("U = Ry/level^2", f"{_HYDROGEN} & !transition|photon|emit|potential|excit|ground"),
    ("U = Ry*(1 - 1/level^2)", f"{_HYDROGEN} & (?:from|to) (?:the |its )?ground state & !ioni"),
    ("U = Ry*(1/level_1^2 - 1/level_2^2)", f"{_HYDROGEN} & !ioni"),
    ("lam = h*c/(Ry*(1/level_1^2 - 1/level_2^2))", _HYDROGEN),
    ("v = (v_1 + v_2)/(1 + v_1*v_2/(c)^2)", "each other|opposite & ?relativ|each"),
    ("v = 2*v_1/(1 + (v_1/c)^2)", "each other|opposite & each at|both & ?relativ|each"),
    ("L = L_1*sqrt(1 - (v/c)^2)", r"<L_1> (?:long|\w+ )?(?:at rest|\w*ship|rod|rocket) & ?relativ"),
    ("U = m*c^2/sqrt(1 - (v/c)^2)", "@total energy & ?relativ"),
    ("V = (h*c/lam - phi)/qe", "stopping & work function"),
    ("f = f_1*(vwave + v)/vwave",
     r"(?:you|observer|listener|cyclist) \w+(?: \S+){0,3} towards? an? station"),
    ("f = 3*vwave/(4*L)", "closed & third harmonic|first overtone & !both & ?one end|first|third"),
    ("lam = 2*L", "fundamental & string|open & !closed|one end"),
    ("lam = 4*L", "fundamental & closed & !both & ?one end"),
    ("f = sqrt(F/linear)/(2*L)", "fundamental & ?per"), ("v = sqrt(F*L/m)",
     "string|wire|rope & wave|pulse"),
    ("lam = lam_1/n", "in (?:a |the )?(?:glass|water|medium|diamond)|enters & !film|coat"),
    ("y = y_1/n", r"@apparent depth|appear & ?apparent & !appears (?:to be )?#"
     r"|apparent depth (?:of|is) #"),
    ("n = sin(theta_1)/sin(theta_2)", "refract & incid & !critical|brewster|water.*glass"
     "|glass.*water"),
    ("fl = r/2", "mirror & curvature & ?concave|convex"),
    ("size = size_1*fl/(do - fl)", f"!{_DIVERGING} & {_CONVERGING} & @image"),
    ("mag = fl/(do + fl)", f"{_DIVERGING} & @magnification"), ("mag = fl_1/fl_2",
     "telescope & objective.*eyepiece"),
    ("dpt = dpt_1 + dpt_2", "contact"), ("fl = 1/(1/fl_1 + 1/fl_2)",
     f"contact & !{_DIVERGING} & {_CONVERGING}"),
    ("gap = 2*lam*screen/slit", "single.slit & @width of the central"),
    ("theta = 1.22*lam/D", "rayleigh|resol & ?diameter|minimum|angular"),
    ("theta = arcsin(lam/(2*s))", "bragg & first.order & ?first"),
    ("x = lam/(4*n)", "anti-?reflect & ?minimum"),
    ("lam = h*(1 - cos(theta))/(m*c)", "compton & @shift|change & ?change"),
    ("lam = h/sqrt(2*m*q*V)", f"{_MATTER_WAVE} & accelerat"), ("lam = h*c/(qe*V)",
     "x-ray & ?minimum"),
    ("U = level^2*h^2/(8*m*L^2)", r"box|well & n ?= ?<level>"),
    ("U = h^2/(8*m*L^2)", r"box|well & ground|lowest"), ("phi = h*c/lam - K", "@work function"),
    ("r = bohr*level^2", f"{_HYDROGEN}|bohr & !ion"), ("particles = P*t*lam/(h*c)",
     "photons & ?per|each"),
    ("activity = ln(2)*particles/half", ""), ("activity = rate*particles", ""),
    ("life = half/ln(2)", "mean life"), ("share = 1 - 1/2^(t/half)",
     f"{_HALF_LIFE} & @decayed & @!not|un & ?fraction|percent"),
    ("K = U*(1/sqrt(1 - (v/c)^2) - 1)", "rest energy & ?relativ"),
)
_HEAT = (
    ("rho = m/Vol", "?average"), ("pr = F/A", ""), ("pr = m*g/A", ""),
    ("pr = F/(pi*D^2/4)", "diameter"), ("pr = F/(pi*r^2)", "radius"), ("Y = F*L/(A*x)", ""),
    ("pr = rho*g*y", "!absolute|total & ?bottom|increase"),
    ("pr = atm + rho*g*y", "!gauge|manom|due to|hydrostat & ?bottom"),
    ("F = rho*g*Vol", "buoyan|upthrust|auftrieb|archim|浮力"
     " & !float|(?:block|object|cube) of density"),
    ("v_2 = A_1*v_1/A_2", "pipe|hose|flow"),
    ("F_2 = F_1*A_2/A_1", r"hydraulic & <F_1> (?:\w+ ){1,4}<A_1> & ?lift"),
    ("F_2 = F_1*max(A_1, A_2)/min(A_1, A_2)", r"hydraulic & <F_1> (?:\w+ ){1,4}small & ?lift|one"
     r"|small|large"),
    ("F_2 = m*g*min(A_1, A_2)/max(A_1, A_2)", r"hydraulic & ?lift|one|small|large|minimum"),
    ("Q = m*cs*dT", "?change|increase|rise"), ("Q = m*cs*(Th_2 - Th_1)", "?boil"),
    ("Th = Th_1 + Q/(m*cs)", "!cool|los|remov"),
    ("t = m*cs*(Th_2 - Th_1)/P", "heater|kettle & ?boil"),
    ("t = m*cs*dT/P", "heater|kettle & by #"),
    ("x = expansion*L*dT", "expan|extension|α & by # & ?change|increase"),
    ("x = expansion*L*(Th_2 - Th_1)", "@expan|change|increase|longer & ?change|increase"),
    ("P = conductivity*A*dT/L", "differen & ?differen"),
    ("P = conductivity*A*(Th_1 - Th_2)/L", "?los[st]"),
    ("cop = Th_1/(Th_2 - Th_1)", "refrigerat|fridge|freezer & ?freez"),
    ("cop = Th_2/(Th_2 - Th_1)", "heat pump|heating"),
    ("v = sqrt(3*Rgas*Th/molar)", "rms|root.mean"), ("flow = A*v", ""),
    ("v_2 = v_1*(D_1/D_2)^2", "pipe|hose|nozzle & diameter|radius"),
    ("share = min(rho_1, rho_2)/max(rho_1, rho_2)",
     "float|iceberg & @submerged|below|under & ?fraction|percent|ice\\b"),
    ("share = 1 - min(rho_1, rho_2)/max(rho_1, rho_2)",
     "float|iceberg & @above|out of|exposed & ?fraction|percent|ice\\b|above (?:the )?surface"),
    ("bmi = m/y^2", "bmi|body mass index"),
    ("Q = m*Lh", "?melt|boil|ice|steam|freez"),
    ("Th = (m_1*Th_1 + m_2*Th_2)/(m_1 + m_2)", f"mix & water & !{_MATERIAL}|ice|steam"),
    ("dU = Q - W", r"(?:absorbs|receives|gains|takes in) <Q>|<Q_> of heat (?:is added|flows in)"
     r" & (?:does|performs|doing) <W>"),
    ("dU = Q + W", r"(?:absorbs|receives|gains) <Q>|<Q_> of heat is added"
     r" & <W> (?:of work )?(?:is )?done on"),
    ("dU = Q + W", r"(?:releases|loses|gives off) <Q> & (?:does|performs) <W>"),
    ("W = pr*(Vol_2 - Vol_1)", "constant (?:pressure|#)|isobar"), ("W = pr*Vol", "by <Vol>"),
    ("W = N*Rgas*Th*ln(Vol_2/Vol_1)", "isotherm"), ("S = Q/Th", "?change|melt|ice"),
    ("eta = 1 - min(Th_1, Th_2)/max(Th_1, Th_2)",
     "?efficien & carnot|maxim|ideal|reversible|best possible|highest|greatest|upper (?:limit"
     "|bound)"),
    ("eta = 1 - Q_2/Q_1", r"(?:rejects|exhausts|expels|releases|dumps) <Q_2> & ?efficien|per|each"),
    ("pr = N*Rgas*Th/Vol", ""),
    ("pr_2 = pr_1*Vol_1/Vol_2", _GAS), ("Vol_2 = pr_1*Vol_1/pr_2", _GAS),
    ("Vol_2 = Vol_1*Th_2/Th_1", _GAS), ("pr_2 = pr_1*Th_2/Th_1", f"{_GAS} & !gauge"),
    ("Th_2 = Th_1*Vol_2/Vol_1", _GAS), ("Th_2 = Th_1*pr_2/pr_1", f"{_GAS} & !gauge"),
    ("pr_2 = pr_1*Vol_1*Th_2/(Vol_2*Th_1)", _GAS), ("Vol_2 = pr_1*Vol_1*Th_2/(pr_2*Th_1)", _GAS),
    ("K = 3*kB*Th/2", "molecule|atom|particle & ?average|mean|per & !diatomic|mole\\b"),
    ("dU = 3*N*Rgas*Th/2", "monatomic & !change|heated"), ("dU = 5*N*Rgas*Th/2",
     "diatomic & !change|heated"),
    ("dU = 3*N*Rgas*(Th_2 - Th_1)/2", "monatomic & ?change"),
    ("Q = 3*N*Rgas*dT/2", "monatomic & constant volume"), ("Q = 5*N*Rgas*dT/2",
     "monatomic & constant pressure"),
    ("W = eta*Q", "engine & efficien & absorbs|takes in|draws & @work & ?per|each"),
    ("W = Q_1 - Q_2", "engine & rejects|exhausts|expels & @work & ?per|each"),
    ("S = m*Lh/Th", "melt|boil|vapor & ?change|ice"), ("S = N*Rgas*ln(Vol_2/Vol_1)", "?change"),
    ("particles = N*NA", "@molecules|atoms & !hydrogen atoms|oxygen atoms|of (?:water|h|co)"),
    ("pr_2 = pr_1*(Vol_1/Vol_2)^adiabat", "adiabat"),
    ("Th_2 = Th_1*(Vol_1/Vol_2)^(adiabat - 1)", "adiabat"),
    ("Q = N*cm*dT", "?change|increase|rise"), ("N = m/molar", ""),
    ("Q = m*cs*(Th_2 - Th_1) + m*Lh", "and then|then|and (?:boil|vapori|turn) & !ice & ?boil"
     "|steam"),
    ("dT = P*t/(m*cs)", "?change|increase|rise"), ("cop = Q/W",
     "refrigerat|fridge & removes|extracts"),
    ("W = Q*(1 - min(Th_1, Th_2)/max(Th_1, Th_2))",
     "carnot & absorbs|takes in|draws & @work & ?per|each"),
    ("eta = W/Q", "engine & <W> of (?:useful )?work & absorbs|takes in|draws & ?efficien|per|each"),
    ("S = m*cs*ln(Th_2/Th_1)", "?change"), ("v = sqrt(3*kB*Th/m)", "rms|root.mean"),
    ("particles = pr*Vol/(kB*Th)", ""), ("P = 4*pi*r^2*sigma*Th^4", "star|sun|spher"),
    ("P = ratio*sigma*A*Th^4", "emissivity"), ("Int = sigma*Th^4", "?per"),
    ("pr_2 = pr_1 + rho*(v_1^2 - v_2^2)/2", "horizontal & pipe"), ("flow = pi*r^2*v",
     "pipe|hose & radius"),
    ("flow = pi*D^2*v/4", "pipe|hose & diameter"), ("rho = rho_1*F_1/(F_1 - F_2)",
     "in air & in water|submerged"),
    ("P = sigma*A*Th^4", ""), ("lam = wien/Th", "peak|wien|maxim"),
)
_ELECTRICITY = (
    ("V = I*R", "?rms"), ("P = V*I", "?rms"), ("P = I^2*R", "?rms|average"),
    ("P = V^2/R", "?rms|average"),
    ("q = I*t", "?average"), ("W = V*I*t", ""), ("W = I^2*R*t", ""), ("W = q*V", "!capacitor"),
    ("K = q*V", ""), ("v = sqrt(2*q*V/m)", "accelerat"), ("R = res*L/A", ""),
    ("R = R_1 + R_2", f"{_SERIES} & @!what resist"), ("R = R_1 + R_2 + R_3", _SERIES),
    ("R = 1/(1/R_1 + 1/R_2)", f"{_PARALLEL} & @!what resist"),
    ("R = 1/(1/R_1 + 1/R_2 + 1/R_3)", _PARALLEL),
    ("R = count*R_1", f"{_SERIES} & ?identical|each"),
    ("R = R_1/count", f"{_PARALLEL} & ?identical|each"),
    ("I = V/(R_1 + R_2)", f"{_SERIES}|internal & @!volt|potential"),
    ("I = V/(R_1 + R_2 + R_3)", f"{_SERIES} & @!volt|potential"),
    ("I = V*(1/R_1 + 1/R_2)", f"{_PARALLEL} & @total|battery|source|supply|drawn"),
    ("V = V_1*R_2/(R_1 + R_2)",
     rf"{_SERIES}|divider & @across (?:the )?r_?[2₂] & r_?[2₂] ?= ?<R_2>"),
    ("V = V_1*R_3/(R_1 + R_2)", f"{_SERIES}|divider & @across (?:the )?<R_3>"),
    ("V = V_1*R_2/(R_1 + R_2)", r"@terminal & internal resistance(?: \w+)? <R_1>|<R_1_> internal"),
    ("V = V_1 - I*R", "terminal & internal & !charg"),
    ("V = V_1/sqrt(2)", r"@rms & (?:peak|amplitude)[a-z ]{0,14}<V_1>|<V_1_> peak & !# \(?rms"
     r" & !to.peak|square|triang|saw|rectif"),
    ("V = V_1*sqrt(2)", r"@peak|amplitude & <V_1> \(?rms|rms(?: value| voltage)?(?: of"
     r"| is)? <V_1_> & !to.peak|square|triang|saw|rectif"),
    ("q = C*V", ""), ("U = C*V^2/2", "@!battery|source|supply"), ("U = q^2/(2*C)", ""),
    ("C = eps*A/s", "parallel.plate|plates"),
    ("C = C_1 + C_2", _PARALLEL), ("C = 1/(1/C_1 + 1/C_2)", _SERIES),
    ("C = C_1 + C_2 + C_3", _PARALLEL), ("C = 1/(1/C_1 + 1/C_2 + 1/C_3)", _SERIES),
    ("tc = R*C", f"?{_SERIES}"), ("tc = H/R", f"?{_SERIES}"), ("U = H*I^2/2", ""),
    ("V = V_1*exp(-t/(R*C))", "discharg"),
    ("f = 1/(2*pi*sqrt(H*C))", f"?{_SERIES}|{_PARALLEL}"),
    ("omega = 1/sqrt(H*C)", f"?{_SERIES}|{_PARALLEL}"),
    ("X = 2*pi*f*H", ""), ("X = 1/(2*pi*f*C)", ""),
    ("F = ke*q_1*q_2/r^2", "?each"),
    ("F = ke*q^2/r^2", "# #|# (?:\\w+ )?charges of|identical|equal|each|electrons|protons"
     " & ?identical|each"),
    ("E = ke*q/r^2", "!inside"), ("V = ke*q/r", "!inside"), ("U = ke*q_1*q_2/r", ""),
    ("F = q*E", ""),
    ("E = V/s", "plates|uniform & ?parallel"),
    ("F = q*v*B", ""), ("F = q*v*B*sin(theta)", ""), ("F = B*I*L", ""),
    ("F = B*I*L*sin(theta)", ""),
    ("r = m*v/(q*B)", ""), ("B = muzero*I/(2*pi*r)", "wire & !loop|coil|solenoid|circular"),
    ("B = muzero*I/(2*r)", "loop & cent"), ("B = muzero*turns*I/L", "solenoid"),
    ("Phi = B*A", ""), ("V = turns*Phi/t", "?change|average"), ("V = Phi/t", "?change|average"),
    ("V = turns*B*A/t", "?change|average & !rotat|revers|flip"), ("V = B*L*v", ""),
    ("R = R_3 + 1/(1/R_1 + 1/R_2)",
     r"<R_1>[^.]*<R_2>[a-z ]* in parallel[a-z ,.]*series[a-z ,.]*<R_3>"
     r"|<R_3_>[a-z ]* in series with[a-z ]*"
     r"(?:<R_1_>[^.]*<R_2_>[a-z ]* in parallel|parallel[a-z ]*<R_1__>[^.]*<R_2__>)"),
    ("R = R_3 + R_1/2", r"<R_1> resistors in parallel[a-z ,.]*series[a-z ]*<R_3>"),
    ("X = sqrt(R^2 + X_1^2)", f"@impedance & ?{_SERIES}"),
    ("X = sqrt(R^2 + (X_1 - X_2)^2)", f"@impedance & ?{_SERIES}"),
    ("V = H*I/t", "induct & ?change|average"), ("V = H*(I_2 - I_1)/t", "induct & ?change|average"),
    ("particles = q/qe", "@electrons"), ("particles = I*t/qe", "@electrons"),
    ("turns = turns_1*V_2/V_1", "transformer & <V_1>.*to <V_2> & primary & @secondary"),
    ("I = V_1*I_1/V_2", "transformer & @!primary"), ("I = V_2*I_1/V_1", "transformer"),
    ("V = V_1*(1 - exp(-t/(R*C)))", r"charg(?:ed|ing|es) (?:through|from) & !discharg"
     r" & @capacitor"),
    ("F = muzero*I_1*I_2*L/(2*pi*r)", f"wires & ?{_PARALLEL}|opposite|each"),
    ("tau = turns*I*A*B", "coil|loop"), ("f = q*B/(2*pi*m)", "cyclotron|circ"),
    ("Phi = B*A*cos(theta)", "normal"), ("v = E/B", "selector|undeflected"),
    ("V_2 = V_1*turns_2/turns_1", r"transformer"
     r" & <turns_1>[ -](?:\w+ ){0,3}primary|primary (?:\w+ ){0,3}<turns_1_> & @secondary|output"),
    ("V_2 = V_1*turns_2/turns_1", r"transformer & <turns_1> primary.*<turns_2> secondary"
     r" & @secondary|output"),
    ("PhiE = q/eps", "gauss|closed|sphere|cube|enclos & !face|side & ?closed"),
    ("PhiE = E*A", "perpendicular"), ("PhiE = E*A*cos(theta)", "normal"),
    ("E = rhoA/(2*eps)", "sheet|plane & !conductor|(?<!non-)conducting|two|between & ?infinite"
     "|non-conducting|charge"),
    ("E = rhoA/eps", "outside a conductor|surface of a conductor|between & !sheets.*same"
     " & ?parallel|opposite"),
    ("E = rhoL/(2*pi*eps*r)", "line|wire & long|infinite"),
    ("W = q*E*s", "along|uniform"), ("a = q*E/m", ""), ("q = m*g/E",
     "suspend|stationary|balanc|hover"),
    ("V = E*s", "uniform|plates & ?parallel"), ("C = kappa*eps*A/s",
     "dielectric & plate & ?parallel"),
    ("C = kappa*C_1", "dielectric & fill|insert & !half"), ("U = q*V/2", "capacitor & @stored"),
    ("C = 4*pi*eps*r", "isolated & spher"), ("q = C*V*exp(-t/(R*C))", "discharg"),
    ("half = R*C*ln(2)", "discharg & half & ?half"), ("I = V*exp(-t/(R*C))/R", "discharg"),
    ("v = I/(density*qe*A)", "drift"), ("R = res*L/(pi*r^2)", "radius"),
    ("R = res*L/(pi*D^2/4)", "diameter"), ("R = R_1*(1 + expansion*(Th_2 - Th_1))", "coefficient"),
    ("I = I_1*R_2/(R_1 + R_2)", f"{_PARALLEL} & @(?:through|in) the <R_3> & <R_1>.*<R_2>"
     f" & !{_SERIES}"),
    ("R = (V_1 - V_2)/I", "@internal & terminal"), ("P = V^2/(R_1 + R_2)", f"{_SERIES} & @total"),
    ("P = V^2*(1/R_1 + 1/R_2)", f"{_PARALLEL} & @total"), ("P = V^2/(4*R)", "@maximum & internal"),
    ("P = V*I*ratio", "power factor(?: \\w+)? <ratio> & ?rms|average|factor"),
    ("I = V/X", "?rms"), ("I = I_1/sqrt(2)",
     r"@rms & (?:peak|amplitude)[a-z ]{0,14}<I_1> & !# \(?rms"),
    ("X = sqrt(R^2 + (2*pi*f*H)^2)", f"@impedance & ?{_SERIES}"),
    ("X = sqrt(R^2 + 1/(2*pi*f*C)^2)", f"@impedance & ?{_SERIES}"),
    ("B = muzero*lines*I", "solenoid & ?per"), ("B = muzero*turns*I/(2*r)", "coil|loop & cent"),
    ("B = muzero*turns*I/(2*pi*r)", "toroid"), ("H = muzero*turns^2*A/L", "solenoid"),
    ("V = turns*B*A*omega", "rotat|generator & @peak|max & ?peak"), ("T = 2*pi*m/(q*B)",
     "cyclotron|circ"),
    ("V = turns*A*(B_2 - B_1)/t", "from & ?change|average|increase|decrease"),
    ("V = turns*(Phi_2 - Phi_1)/t", "from & ?change|average|increase|decrease"),
    ("I = B*L*v/R", "rod|bar|rails & ?parallel"), ("B = E/c", _LIGHT),
)
_DEFINITIONS = (
    ("a = F/m", r"!lift|up\b|vertical|friction\b|rocket & ?horizontal"), ("a = (v - u)/t", "from"),
    ("g = g*m/m", f"{_FALL}|{_LAUNCH} & !drag|resist"), ("Lh = Lh*Th/Th", "at #"),
    ("W = m*(v^2 - u^2)/2", "from|rest"), ("W = P*t", ""), ("Q = P*t", ""), ("K = q*V",
     "accelerat"),
    ("v = s/t", f"constant|steady & !{_REST}"), ("v = sqrt(2*g*y)", f"{_FALL} & ?bottom"),
    ("v = 2*pi*r/T", _CIRCLE), ("omega = 2*pi*f", ""), ("omega = 2*pi/T", ""), ("k = F/x_1",
     _SPRING),
    ("k = m*g/x", f"{_SPRING} & hang|hung & ?vertical"), ("r = D/2", "diameter"),
    ("A = pi*r^2", "radius"), ("A = pi*D^2/4", "diameter"), ("m = rho*Vol", "density|litre|liter"),
    ("J = m*r^2/2", "dis[ck]|solid cylinder & !roll|rim|edge"), ("J = 2*m*r^2/5",
     "solid sphere & !roll"),
    ("tau = F*r", "tangent|rim"), ("dT = Th_2 - Th_1", "from"), ("f = c/lam", _LIGHT),
    ("R = R_1 + R_2", f"{_SERIES} & {_WHOLE_CIRCUIT}"),
    ("R = 1/(1/R_1 + 1/R_2)", f"{_PARALLEL} & {_WHOLE_CIRCUIT}"),
    ("C = C_1 + C_2", f"{_PARALLEL} & {_WHOLE_CIRCUIT}"),
    ("C = 1/(1/C_1 + 1/C_2)", f"{_SERIES} & {_WHOLE_CIRCUIT}"),
    ("E = V/s", "plates & ?parallel"),
)
# fmt: on

PHYSICS = Table(
    {**_VARIABLES, "count": Variable("n")},
    (*_MECHANICS, *_WAVES, *_HEAT, *_ELECTRICITY),
    r"half(?!.li)|twice|doubl|tripl|halv|third|quarter|times\b|identical|roll|relativ|elevator"
    rf"|(?:{_BODY})(?!.*\bg ?=)|lap\b|{_SERIES}|{_PARALLEL}|{_INCLINE}|top\b|bottom|rebound|bounc"
    rf"|echo|round trip"
    rf"|diameter"
    r"|altitude|above (?:the )?(?:earth|surface)|rms|peak|harmonic\b(?! [mo])|overtone|closed"
    r"|diverg"
    r"|convex|concave|melt|boil|ice\b|steam|freez|adiabat|pulley|efficien|dielectric|alpha|damp"
    r"|opposite|banked|then\b.*then\b|why|explain|wrong|true or false|order of magnitude|hälfte",
    r"change|differen(?<!potential differen)|ratio\b|factor|increase|decrease|los[st]|fraction"
    r"|percent|component|each|per\b|minimum|initial|original|average|remain|more\b|additional|extra"
    r"|apparent|larger|smaller|one\b|the last\b|first\b|next\b|angular|horizontal\b|vertical\b"
    r"|rotational|uncertaint|error",
    0.02,
    _DEFINITIONS,
)
REQUEST_PHRASE = r"(?:{})\w*".format(
    "|".join(it.names.lower() for it in _VARIABLES.values() if it.names)
)
