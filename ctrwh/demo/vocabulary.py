"""Readable names for a synthetic tree of any size: a department, a product, a kind of it, and a detail."""

import numpy as np
import polars as pl

DEPARTMENTS = {
    "footwear": "boots sneakers sandals slippers loafers clogs",
    "furniture": "sofa desk wardrobe bookcase armchair dresser",
    "camping": "tent lantern hammock stove rucksack compass",
    "kitchen": "kettle blender toaster skillet whisk grater",
    "audio": "headphones speaker turntable amplifier microphone soundbar",
    "garden": "mower hose planter trellis greenhouse wheelbarrow",
    "cycling": "bicycle helmet saddle pedals panniers mudguards",
    "jewellery": "necklace bracelet earrings brooch pendant cufflinks",
    "music": "guitar piano violin drums ukulele trumpet",
    "pets": "kennel aquarium leash hutch birdcage terrarium",
    "travel": "flights hotels cruises ferries hostels villas",
    "tools": "drill sander wrench chisel ladder workbench",
    "baby": "stroller crib highchair playpen bibs rattle",
    "fitness": "treadmill dumbbells kettlebell rower barbell trampoline",
    "office": "printer stapler shredder whiteboard binders envelopes",
    "clothing": "jacket jeans cardigan dress scarf pyjamas",
    "photo": "camera lens tripod flash drone projector",
    "bedroom": "mattress duvet pillow blanket curtains nightstand",
    "finance": "mortgage insurance loan pension savings annuity",
    "toys": "puzzle kite dollhouse marbles scooter robot",
}
KINDS = (
    "classic compact deluxe vintage modern portable premium rugged lightweight handmade family junior professional"
    " nordic urban coastal alpine rustic slim smart eco custom heritage studio everyday luxury basic mini grand"
)
DETAILS = (
    "red blue green black white grey amber ivory teal navy olive copper silver golden large small wide tall round"
    " square winter summer spring autumn matte glossy striped plain"
)
INTENTS = "buy cheap best online sale reviews deals used new discount price top local compare rated outlet"
SYLLABLES = "ba ke lo mi nu ra so ti ve zo da fe gi hu ja pe"


def generate_names(parents: list[np.ndarray], departments: int, rng: np.random.Generator) -> pl.DataFrame:
    """Return the text of each term and the names of its clusters.

    `parents` holds the parent of each level-3, level-2 and level-1 cluster and of each term, in ascending order.
    """
    product_parents, kind_parents, detail_parents, term_parents = parents
    product_names = [products.split() for products in DEPARTMENTS.values()]
    level4 = [*DEPARTMENTS, *map(_make_pseudoword, range(len(DEPARTMENTS), departments))][:departments]
    ranks = _rank_among_siblings(product_parents)
    level3 = pl.Series(
        product_names[parent][rank]
        if parent < len(product_names) and rank < len(product_names[parent])
        else _make_pseudoword(departments + number)
        for number, (parent, rank) in enumerate(zip(product_parents, ranks, strict=True))
    )
    level2 = _draw_distinct_words(KINDS, kind_parents, rng) + " " + level3.gather(kind_parents)
    level1 = _draw_distinct_words(DETAILS, detail_parents, rng) + " " + level2.gather(detail_parents)
    phrase = level1.gather(term_parents)
    with_intent = _draw_distinct_words(INTENTS, term_parents, rng) + " " + phrase
    kind = detail_parents[term_parents]
    return pl.DataFrame(
        {
            "term": phrase.zip_with(pl.Series(_rank_among_siblings(term_parents) == 0), with_intent),
            "level1": phrase,
            "level2": level2.gather(kind),
            "level3": level3.gather(kind_parents[kind]),
            "level4": pl.Series(level4).gather(product_parents[kind_parents[kind]]),
        }
    )


def _draw_distinct_words(words: str, parent: np.ndarray, rng: np.random.Generator) -> pl.Series:
    """Return a word for each child, different from its siblings'."""
    rank = _rank_among_siblings(parent)
    pool = words.split()
    pool += map(_make_pseudoword, range(len(pool), rank.max() + 1))
    start = rng.integers(len(pool), size=parent.max() + 1)[parent]
    return pl.Series(pool).gather((start + rank) % len(pool))


def _rank_among_siblings(parent: np.ndarray) -> np.ndarray:
    return np.arange(len(parent)) - np.searchsorted(parent, parent)


def _make_pseudoword(number: int) -> str:
    """Return a pronounceable word that is unique to `number`, for when the real ones run out."""
    syllables = SYLLABLES.split()
    return "".join(syllables[int(digit, 16)] for digit in f"{number:03x}"[::-1])
