"""The mAP of the usual cheap peer: scikit-learn's TF-IDF with logistic regression.

python -m benchmarks.labels.tfidf FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union

from benchmarks.labels.accuracy import read_set
from classifiers.labelling.examples import columns_of, truth_table

examples, schema = read_set(Path(sys.argv[1]))
words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
regression = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", dual=True)
scores = cross_val_score(
    make_pipeline(make_union(words, letters), OneVsRestClassifier(regression)),
    [each.text for each in examples],
    truth_table(examples, columns_of(schema)),
    scoring="average_precision",
    cv=PredefinedSplit([each.fold for each in examples]),
)
print(f"mAP {np.mean(scores):.3f}")
