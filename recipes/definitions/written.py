"""Model-written sentences in the styles that the corpora lack: shop copy, house rules, glossaries, short notes.

Each frame takes a pair of terms. The pair is right in a frame that names, and any other reading of it is wrong.
"""

import random
from collections.abc import Iterator

from synet.text.languages import ENGLISH

_SENTENCES = {"en": 600, "de": 120, "fr": 100, "es": 100, "zh": 100}
_IN_A_CORPUS = 20

_NAMING = {
    "en": """
        A {a}, also known as a {b}, lasts for years. | The {a} (also called a {b}) comes in three sizes.
        | This {a}, also called a {b}, fits most homes. | Our {a}, sometimes called a {b}, ships free.
        | Every order includes a {a} (also known as a {b}). | The {a}, or {b}, is a common item.
        | Clean the {a}, commonly called the {b}, once a week. | A {a} is also known as a {b}.
        | The {a}, often referred to as the "{b}", needs little care. | Pick a {a} (aka {b}) for the job.
        | These {a}s, also called {b}s, are washable. | These {a}s, also known as {b}s, come in a box.
        | This {a}, also known as a {b}, is light. | {A}s, also called {b}s, sell well in spring.
        | {A} (synonyms: {b}) | {A}: Sold by the piece. Also called {b}. | {A} is another name for {b}.
        | Our {a} ({b}) is in stock. | A {a} ({b}) for small rooms. | {A}/{b}, two colours. | {A}: {b}
    """,
    "de": """
        Ein {a}, auch {b} genannt, ist ein nützlicher Gegenstand. | Der {a} (auch {b}) ist in drei Größen zu haben.
        | Der {a} wird auch als {b} bezeichnet. | Wir liefern den {a}, auch bekannt als {b}, frei Haus.
        | Der {a}, umgangssprachlich auch {b} genannt, hält viele Jahre. | Ein {a} oder {b} ist ein Ding für das Haus.
        | Zu dem Paket gehört ein {a} (auch „{b}“ genannt). | Der {a}, oft als {b} bezeichnet, braucht wenig Pflege.
    """,
    "fr": """
        Le {a}, aussi appelé {b}, est un objet de tous les jours. | Un {a} (également appelé {b}) dure des années.
        | Le {a} est aussi appelé {b}. | Nous livrons le {a}, aussi connu sous le nom de {b}, dans la semaine.
        | Le {a}, parfois nommé « {b} », se trouve dans la boîte. | Un {a}, ou {b}, est un objet de la maison.
        | Le colis contient un {a} (appelé aussi {b}). | Le {a}, communément appelé {b}, demande peu de soin.
    """,
    "es": """
        El {a}, también conocido como {b}, es un objeto de uso diario. | Un {a} (también llamado {b}) dura años.
        | El {a} también se llama {b}. | Enviamos el {a}, también denominado {b}, en una semana.
        | El {a}, a veces llamado «{b}», está en la caja. | Un {a}, o {b}, es un objeto de la casa.
        | El paquete incluye un {a} (llamado también {b}). | El {a}, comúnmente conocido como {b}, es muy útil.
    """,
    "zh": """
        {a}，又称{b}，在各地都很常见。 | {a}（也叫{b}）是本店的热销商品。 | {a}又名{b}，价格不高。
        | {a}，俗稱「{b}」，用途很廣。 | 本店出售的{a}（又称“{b}”）质量可靠。 | {a}也被称为{b}。 | {a}（别名：{b}）
    """,
}
_SAME = {
    "en": """
        faucet=tap, wardrobe=armoire, flashlight=torch, diaper=nappy, pacifier=soother, crib=cot, skillet=frying pan,
        trash can=garbage bin, drywall=plasterboard, hex key=Allen wrench, sweater=pullover, rucksack=backpack,
        cell phone=mobile phone, nightstand=bedside table, dresser=chest of drawers, footstool=ottoman, rug=carpet,
        range hood=extractor fan, slow cooker=crock pot, stick blender=immersion blender, zip tie=cable tie,
        circular saw=buzz saw, box cutter=utility knife, spirit level=bubble level, pry bar=crowbar, stove=cooker,
        memory stick=flash drive, tote=carryall, swimsuit=bathing suit, raincoat=mackintosh, beanie=knit cap,
        fanny pack=belt bag, bathrobe=dressing gown, sun lounger=chaise, garden hose=hosepipe, bike=bicycle,
        leaf blower=garden blower, water heater=boiler, car seat=child restraint, cookie sheet=baking tray,
        notebook=laptop, headlamp=head torch, hatchet=hand axe, thumbtack=drawing pin, eraser=rubber,
        mic=microphone, tee=T-shirt, cardi=cardigan, amp=amplifier, bathtub=tub, drape=curtain, pillow slip=pillowcase,
        power strip=extension block, hedge cutter=hedge clipper, floor lamp=standard lamp, pram=baby carriage
    """,
    "de": """
        Fahrstuhl=Aufzug, Sessel=Fauteuil, Wasserhahn=Wasserkran, Zollstock=Gliedermaßstab, Rucksack=Tornister,
        Staubsauger=Sauger, Rechner=Computer, Bürgersteig=Gehweg, Pfannkuchen=Eierkuchen, Blumenkohl=Karfiol,
        Schornstein=Kamin, Regenschirm=Parapluie, Inbusschlüssel=Innensechskant, Winkelschleifer=Trennjäger,
        Quark=Topfen, Kühlschrank=Eisschrank, Kleiderschrank=Kasten, Rotkohl=Blaukraut, Anorak=Windjacke,
        Bleistift=Graphitstift, Tacker=Heftgerät, Wischmopp=Feudel, Backofen=Backrohr, Mülleimer=Abfallkübel
    """,
    "fr": """
        vélo=bicyclette, canapé=sofa, courriel=message électronique, portable=téléphone mobile, frigo=réfrigérateur,
        maïs=blé d'Inde, sac à dos=havresac, chandail=pull, lave-linge=machine à laver, pissenlit=dent-de-lion,
        stylo à bille=bic, disque dur=disque rigide, fer à souder=soudoir, mot de passe=code secret, oreiller=coussin,
        tire-bouchon=limonadier, four à micro-ondes=micro-ondes, ruban adhésif=scotch, pare-feu=coupe-feu
    """,
    "es": """
        ordenador=computadora, coche=automóvil, melocotón=durazno, aguacate=palta, frigorífico=nevera, zumo=jugo,
        teléfono móvil=celular, bolígrafo=lapicero, grifo=llave de agua, armario=ropero, guisante=arveja, maíz=choclo,
        disco duro=disco rígido, destornillador=desarmador, cepillo de dientes=cepillo dental, jersey=suéter,
        albaricoque=damasco, horno de microondas=microondas, cinta adhesiva=celo, autobús=guagua
    """,
    "zh": """
        西红柿=番茄, 马铃薯=土豆, 玉米=包谷, 出租车=的士, 计算机=电脑, 方便面=泡面, 猕猴桃=奇异果, 卷心菜=包菜,
        移动硬盘=外置硬盘, 电饭煲=电饭锅, 吹风机=风筒, 创可贴=止血贴, 圆珠笔=原子笔,
        摩托车=机车, 香菜=芫荽, 螺丝刀=改锥, 水龙头=水喉, 连衣裙=洋装
    """,
}
_BESIDE = "Our {a} ({b}) is in stock. | A {a} ({b}) for small rooms. | {A}/{b}, two colours. | {A}: {b}"
_DIFFERENT = """
    kettle=stainless steel, desk=oak, jacket=waterproof, blender=refurbished, mattress=queen size, drill=cordless,
    washer=dryer, printer=scanner, shampoo=conditioner, table=chair, indoor=outdoor, radio=alarm, lamp=bulb included,
    cable=two metres, shirt=slim fit, tent=green, knife=fork, camera=body only, shelf=white, boot=leather, sink=faucet,
    colour=black, material=cotton, monitor=curved, candle=vanilla, scarf=wool, bed=frame, phone=tablet, pan=lid,
    glove=pair, heater=electric, ladder=aluminium, mirror=round, sock=cotton blend, speaker=wireless, oven=grill
"""
_SHORTENING = "Records came from the {a} ({b}) last year. | We checked the {a} ({b}) for each case. | {a} ({b})"
_SHORTENED = """
    Medical Literature Analysis and Retrieval System Online=MEDLINE,
    International Criminal Police Organization=Interpol,
    Cumulative Index to Nursing and Allied Health Literature=CINAHL, Consolidated Standards of Reporting Trials=CONSORT,
    Women's Health Initiative Memory Study=WHIMS,
    Strengthening the Reporting of Observational Studies in Epidemiology=STROBE, Excerpta Medica Database=EMBASE,
    North American Aerospace Defense Command=NORAD, European Organisation for Rare Diseases=EURORDIS,
    Wessex Heart Failure Registry of Older Patients=HEART, Northern Frailty Survey of Care Homes=FRAILTY,
    Bristol Mobility Register of Injured Workers=MOBILITY, Danish Harvest Trial of Organic Diets=HARVEST,
    electrocardiogram=ECG, immunoglobulin=Ig, deoxyribonucleic acid=DNA, polyvinyl chloride=PVC
"""

Sentence = tuple[str, tuple[str, str] | None]


def _pairs(listed: str) -> list[list[str]]:
    return [pair.strip().split("=") for pair in listed.split(",")]


def _fill(frames: str, pair: list[str], chance: random.Random) -> str:
    regular = all(ENGLISH.singular(f"{term}s") == term for term in pair)
    frame = chance.choice([frame for frame in frames.split("|") if regular or "}s" not in frame]).strip()
    return frame.format(a=pair[0], A=pair[0].capitalize(), b=pair[1])


def written_corpora() -> Iterator[tuple[str, list[Sentence]]]:
    """Small corpora: a language's code, and sentences with the pair that each names, if it names one."""
    chance = random.Random(0)
    for code, count in _SENTENCES.items():
        for _ in range(count // _IN_A_CORPUS):
            same = [chance.sample(pair, 2) for pair in chance.sample(_pairs(_SAME[code]), _IN_A_CORPUS - 4)]
            sentences: list[Sentence] = [(_fill(_NAMING[code], pair, chance), (pair[0], pair[1])) for pair in same]
            if code == ENGLISH.code:
                sentences += [(_fill(_BESIDE, pair, chance), None) for pair in chance.sample(_pairs(_DIFFERENT), 6)]
                long, short = chance.choice(_pairs(_SHORTENED))
                sentences.append((_fill(_SHORTENING, [long, short], chance), (long, short)))
            yield code, sentences
