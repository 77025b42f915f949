"""The words that the statement rules know."""

from whyso.language.terms import IRREGULAR_FORMS


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


def _classes(**classes: str) -> dict[str, str]:
    return {word: name for name, members in classes.items() for word in _words(members)}


# Verbs whose present tense states something lasting.
HABIT_VERBS = _words(
    """live work use run speak eat drink play smoke vape study teach own support attend wear ride cycle drive take
    manage lead maintain report like love enjoy adore hate dislike detest prefer have cost weigh earn pay listen
    expose accept require depend deploy start end expire last open close stay remain go commute practise practice
    train coach volunteer rent bank swim jog meditate collect follow belong allow offer ship store hold serve
    charge meet wake sleep owe handle learn"""
)
# With one of these, "takes 10 mg" and "takes 20 mg" are two values of one thing. "Exposes port 80" is not.
MEASURING_VERBS = _words(
    "use run take have cost weigh earn pay start end expire last open close work charge own wake sleep owe require"
)
SETTING_VERBS = _words(
    """move change switch migrate bump raise lower increase decrease reduce set push postpone reschedule update
    upgrade downgrade extend shift rename drop cut go rise relocate port transfer"""
)
OTHER_CHANGE_VERBS = _words(
    "quit stop give start begin join leave sell turn become get buy cancel enable disable marry"
)
LIKING = {"like": False, "love": False, "enjoy": False, "adore": False, "hate": True, "dislike": True, "detest": True}

# A thing has one of these at a time.
ATTRIBUTES = _words(
    """name nickname surname colour color deadline limit address email number title status version timezone zone
    editor branch budget salary rent price rate goal target owner lead manager boss employer doctor dentist landlord
    therapist ceo cto wife husband spouse partner girlfriend boyfriend car phone laptop database region port url
    domain venue location date time size weight height age job role major hometown timeout ide shell codename
    supervisor bank carrier birthday anniversary type theme licence license maintainer accountant gym"""
)
UNCHANGING = _words("name surname birthday anniversary hometown birthplace type")
# A person may have several, so a second one replaces nothing.
SEVERAL = _words(
    """friend brother sister sibling colleague coworker cousin son daughter kid child neighbour neighbor aunt uncle
    niece nephew client customer student teammate roommate flatmate grandmother grandfather grandma grandpa hobby"""
)
# Verbs of the moment: "I need" today and "I don't need" tomorrow is no conflict.
MOMENTARY_VERBS = _words(
    "think know need want feel understand see get mean agree appreciate remember care mind seem look sound work"
)
# A passing remark on one of these is not worth a fact.
VAGUE = _words(
    """thing things way point idea problem issue question answer reason result rest truth fact part weather day
    view one time trick catch key difference output error code function line value following first last best other
    look moment minute second chance feeling doubt clue blast lot bit fun"""
)
DEPARTMENTS = _words(
    "marketing sales engineering finance hr legal support design product operations ops research security team it qa"
)
PROFESSIONS = _words(
    """engineer developer programmer nurse doctor physician teacher professor lawyer designer manager scientist
    analyst pilot chef cook dentist accountant architect writer journalist student researcher consultant electrician
    plumber carpenter mechanic pharmacist therapist artist musician photographer director founder barista driver
    farmer librarian paramedic firefighter vet surgeon translator editor recruiter freelancer intern baker officer"""
)
NATIONALITIES = _words(
    """american british english irish scottish welsh french german italian spanish portuguese dutch swedish danish
    norwegian finnish polish czech greek turkish russian ukrainian chinese japanese korean vietnamese thai indian
    pakistani canadian mexican brazilian argentinian australian nigerian kenyan egyptian swiss austrian belgian
    jewish muslim christian catholic buddhist hindu asian european african"""
)
LASTING_TRAITS = NATIONALITIES | _words(
    "pregnant diabetic asthmatic retired unemployed self-employed colourblind colorblind deaf blind dyslexic sober"
)
TRAIT_PHRASES = ("allergic to", "intolerant to", "afraid of", "scared of", "fluent in", "responsible for", "saving for")

# Within a class, a thing is in one state at a time.
STATES = _classes(
    switch="enabled disabled on off active inactive turned_on turned_off",
    opening="open closed shut",
    lock="locked unlocked",
    health="up down online offline",
    visibility="public private",
    obligation="required optional mandatory",
    verdict="approved rejected pending",
    payment="paid unpaid",
    plan="confirmed cancelled canceled",
    marital="married single divorced widowed",
    diet="vegetarian vegan pescatarian",
    hand="left-handed right-handed",
    presence="remote hybrid on-site in_person",
    colour="red blue green black white grey gray silver yellow orange purple pink brown",
)
# "Switched to" one of a family replaces another of it.
FAMILIES = _classes(
    database="mysql postgresql sqlite mongodb mariadb oracle dynamodb cassandra cockroachdb sql_server",
    ci="jenkins github_actions circleci travis travis_ci gitlab_ci buildkite teamcity",
    cloud="aws gcp azure heroku digitalocean hetzner vercel netlify google_cloud render fly.io linode",
    editor="vim neovim emacs vscode vs_code sublime sublime_text intellij pycharm zed cursor helix",
    language="python java go rust typescript javascript ruby php kotlin swift scala elixir c++ c#",
    system="windows macos linux ubuntu debian fedora arch",
    phone="iphone android pixel",
    browser="chrome firefox safari edge brave",
    forge="github gitlab bitbucket",
    frontend="react vue angular svelte",
    backend="django flask fastapi rails express laravel",
    packager="npm yarn pnpm",
    python_packager="pip poetry uv conda pipenv",
    tracker="jira linear trello asana",
    chat="slack teams microsoft_teams discord",
    notes="notion obsidian evernote roam onenote",
    shell="bash zsh fish",
)
# Two of these exclude each other. Any other name may be a model of one.
MAKES = _words(
    """toyota honda nissan mazda subaru suzuki mitsubishi lexus hyundai kia ford chevrolet dodge jeep tesla rivian
    volkswagen vw audi bmw mercedes porsche opel skoda seat fiat renault peugeot citroen dacia volvo jaguar byd
    iphone pixel samsung oneplus xiaomi motorola nokia huawei macbook thinkpad dell hp asus acer"""
)
ONE_AT_A_TIME_FAMILIES = _words("ci cloud")
SYNONYMS = {
    "kid": "child", "kids": "children", "postgres": "postgresql", "mum": "mother", "mom": "mother", "dad": "father",
    "boss": "manager", "favourite": "favorite", "colour": "color", "shut": "closed", "canceled": "cancelled",
    "gray": "grey", "nyc": "new york", "uk": "united kingdom", "usa": "united states",
    "k8s": "kubernetes", "mongo": "mongodb", "golang": "go",
}  # fmt: skip


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _inflections(verb: str) -> dict[str, tuple[str, str]]:
    stem = verb.removesuffix("e")
    stems = (stem, verb, verb + verb[-1])
    past = [*(stem + "ed" for stem in stems), verb[:-1] + "ied"]
    past += [form for form, base in IRREGULAR_FORMS.items() if base == verb]
    return (
        dict.fromkeys(past, (verb, "past"))
        | {stem + "ing": (verb, "ing") for stem in stems}
        | {third_person(verb): (verb, "third"), verb: (verb, "base")}
    )


# Each form of each verb above, with its base and which form it is.
VERB_FORMS: dict[str, tuple[str, str]] = {
    form: parsed
    for verb in sorted(HABIT_VERBS | SETTING_VERBS | OTHER_CHANGE_VERBS)
    for form, parsed in _inflections(verb).items()
} | {"left": ("leave", "past"), "quit": ("quit", "past"), "had": ("have", "past"), "rose": ("rise", "past")}
