"""How large a named place is. Two of one size exclude each other; an unknown one may lie within any other."""

from functools import cache
from importlib.resources import files

from whyso.language.terms import fold
from whyso.rules.claims import OPEN, PROVINCE, REGION

PLACE_PREDICATES = ("lives_in", "comes_from", "is_in")

_COUNTRIES = "usa us uk uae america britain united_kingdom korea south_korea holland"
_PROVINCES = """england scotland wales alabama alaska arizona arkansas california colorado connecticut delaware florida
    hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada new_hampshire new_jersey new_mexico north_carolina north_dakota ohio
    oklahoma oregon pennsylvania rhode_island south_carolina south_dakota tennessee texas utah vermont virginia
    wisconsin wyoming ontario quebec alberta british_columbia bavaria catalonia queensland"""
# Beside those that name a time zone. None is a district or a suburb of another.
_CITIES = """porto braga coimbra faro aveiro barcelona valencia seville bilbao malaga granada zaragoza lyon marseille
    toulouse bordeaux lille nantes nice strasbourg montpellier rennes grenoble munich hamburg cologne frankfurt
    stuttgart dusseldorf leipzig dresden hanover nuremberg bremen bonn heidelberg freiburg milan turin naples florence
    bologna venice genoa palermo verona rotterdam utrecht hague eindhoven groningen antwerp ghent bruges geneva basel
    bern lausanne graz salzburg linz innsbruck krakow wroclaw gdansk poznan lodz brno cluj lviv odesa kharkiv
    thessaloniki gothenburg malmo uppsala bergen trondheim stavanger tromso aarhus odense tampere turku oulu cork
    galway limerick manchester birmingham leeds liverpool bristol sheffield newcastle nottingham leicester oxford
    brighton bath york southampton edinburgh glasgow aberdeen dundee cardiff swansea ankara izmir antalya
    boston philadelphia baltimore pittsburgh buffalo atlanta miami orlando tampa jacksonville charlotte raleigh
    nashville memphis new_orleans houston dallas austin san_antonio el_paso tucson albuquerque salt_lake_city las_vegas
    san_diego san_francisco san_jose sacramento portland seattle spokane minneapolis milwaukee madison cleveland
    columbus cincinnati kansas_city omaha tulsa ottawa montreal calgary guadalajara medellin cali quito cusco
    rio_de_janeiro brasilia curitiba porto_alegre belo_horizonte valparaiso rosario cape_town durban pretoria abuja
    ibadan kumasi mombasa marrakesh rabat tel_aviv haifa abu_dhabi doha jeddah mumbai delhi bangalore chennai hyderabad
    pune ahmedabad jaipur kochi lahore islamabad beijing shenzhen guangzhou chengdu hangzhou wuhan nanjing osaka kyoto
    nagoya sapporo fukuoka kobe hiroshima busan hanoi chiang_mai cebu surabaya canberra wellington christchurch"""


def size_of(place: str) -> str | None:
    """The family of its claims. A city has none."""
    name = fold(place).partition(",")[0].removeprefix("the ")
    return _sizes().get(name, OPEN)


@cache
def _sizes() -> dict[str, str | None]:
    def column(table: str, number: int) -> list[str]:
        lines = (files("tzdata.zoneinfo") / table).read_text(encoding="utf-8").splitlines()
        return [line.split("\t")[number].rpartition("/")[2] for line in lines if not line.startswith("#")]

    names: dict[str | None, list[str]] = {
        None: column("zone.tab", 2) + _CITIES.split(),
        PROVINCE: _PROVINCES.split(),
        REGION: column("iso3166.tab", 1) + _COUNTRIES.split(),
    }
    return {fold(name.replace("_", " ")): size for size, listed in names.items() for name in listed}
