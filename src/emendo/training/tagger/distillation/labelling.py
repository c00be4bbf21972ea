"""The student's data sets, with the teacher's soft labels."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from emendo.training.synthetic.generator import Profile
from emendo.training.tagger.distillation.chunks import (
    CorpusView,
    save_array,
)
from emendo.training.tagger.distillation.data_sets import (
    Source,
    load_rows,
)
from emendo.training.tagger.distillation.run import DistillationRun
from emendo.training.tagger.network import Network
from emendo.training.tagger.soft_labels import predict_soft_labels
from emendo.training.tagger.trainer import (
    Batch,
)

type DataSetKey = tuple[Source, Profile | None] | None
"""The annotated corpus has the key None."""

type LabelledData = dict[DataSetKey, Batch]

# Each data set's weight in the student's batches: while it is pruned, and in its last stage.
STUDENT_WEIGHTS: dict[DataSetKey, tuple[float, float]] = {
    None: (2, 3),
    (Source.LEARNER, None): (7, 9),
    (Source.UNEDITED, None): (8, 9),
    (Source.LEARNER, Profile.LIGHT): (10, 12),
    (Source.LEARNER, Profile.LEARNER): (4, 4),
    (Source.UNEDITED, Profile.LIGHT): (5, 5),
    (Source.UNEDITED, Profile.LEARNER): (5, 4),
    (Source.TARGET, Profile.LEARNER): (5, 5),
    (Source.TARGET, Profile.NATIVE): (2, 2),
    (Source.EDITED, Profile.LEARNER): (26, 19),
    (Source.EDITED, Profile.NATIVE): (20, 21),
    (Source.EDITED, Profile.FLUENT): (6, 7),
}


def label_rows(run: DistillationRun, teacher: Network) -> LabelledData:
    """Return each of the student's data sets as its rows and the teacher's soft labels."""
    views: tuple[CorpusView, ...] = ("all", "partial")
    annotated = torch.cat([run.get_corpus("train", view) for view in views])
    labelled: LabelledData = {
        None: (annotated, predict_soft_labels(teacher, annotated, compiled=True))
    }
    writes = []
    with ThreadPoolExecutor(2) as writer:
        for key in filter(None, STUDENT_WEIGHTS):
            labelled_batches = []
            for index, future in enumerate(futures := run.data_sets.get(key, [])):
                rows = load_rows([future], run.device)
                if (path := future.result().with_suffix(".labels.npy")).exists():
                    labels = torch.from_numpy(np.load(path)).to(run.device)
                elif len(rows):
                    labels = predict_soft_labels(teacher, rows, compiled=True)
                    writes.append(writer.submit(save_array, path, labels.cpu().numpy()))
                else:
                    continue
                labelled_batches.append((rows, labels))
                run.progress(f"Labelling {key[0]} text", index + 1, len(futures))
            if labelled_batches:
                labelled[key] = [
                    torch.cat(column) for column in zip(*labelled_batches, strict=True)
                ]
    for write in writes:
        write.result()  # Raises the error of a failed write.
    return labelled
