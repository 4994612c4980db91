from classifiers.scrubbing import Kind
from hotline.learning import labelled, serving
from hotline.scrubbing.corrections import remove_missed
from hotline.search.finding import search
from hotline.taxonomy.versions import current_taxonomy
from tests.factories import STORY, decide_case, fresh, make_case, run_jobs


def test_a_correction_reaches_search_the_expert_and_training(analyst, expert, pages_as):
    def copies():
        run_jobs("scrub", "search.index", "suggest")
        examples = labelled.decisions(current_taxonomy(), serving.encoder(), lambda *_: None)
        return {
            "search": bool(search("nube", by=analyst).cases),
            "expert": "nube" in pages_as(expert).get("/reviews/next/", follow=True).text,
            "training": "nube" in examples[case.pk].text,
        }, examples[case.pk].embedding

    case = make_case(f"{STORY} Le escribe desde nube.")
    run_jobs("scrub", "search.index", "suggest")
    decide_case(fresh(case), analyst, {"subject": ["sexting"], "criminality": [], "damage": []})
    before, old_embedding = copies()

    remove_missed(case, "nube", Kind.HANDLE, by=analyst)

    after, new_embedding = copies()
    assert (before, after) == (dict.fromkeys(before, True), dict.fromkeys(before, False))
    assert new_embedding != old_embedding
