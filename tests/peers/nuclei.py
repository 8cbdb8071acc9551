"""Made-up images of nuclei with their true labels, and what scikit-image and scikit-learn make of them."""

import numpy as np
from scipy import ndimage
from skimage import feature, measure, morphology, segmentation
from sklearn.ensemble import RandomForestClassifier

INSIDE, BACKGROUND, BORDER = 1, 2, 3
KINDS = ("fluorescence", "stained", "bright-field")


def crowded_labels(side, rng):
    """Ellipses, many of which press on each other."""
    labels = np.zeros((side, side), np.int32)
    depth = np.full(labels.shape, np.inf)
    centres = []
    for y, x in rng.uniform(0, side, (side * side // 450, 2)):
        if centres and np.hypot(*(np.array(centres) - (y, x)).T).min() < 17:
            continue
        centres.append((y, x))
        near = np.s_[max(int(y) - 16, 0) : int(y) + 17, max(int(x) - 16, 0) : int(x) + 17]
        rows, columns = np.ogrid[:side, :side]
        turned = ((rows[near[0]] - y) + 1j * (columns[:, near[1]] - x)) * np.exp(1j * rng.uniform(0, np.pi))
        own = np.hypot(turned.real / rng.uniform(9, 14), turned.imag / rng.uniform(7, 10))
        wins = (own < 1) & (own < depth[near])
        labels[near][wins], depth[near][wins] = len(centres), own[wins]
    return labels


def nuclei(kind, side=320, seed=1):
    rng = np.random.default_rng(seed)
    labels = crowded_labels(side, rng)

    def clouds(sigma):
        smooth = ndimage.gaussian_filter(rng.normal(size=labels.shape), sigma)
        return smooth / smooth.std()

    rim = segmentation.find_boundaries(labels, mode="inner")
    own = np.concatenate([[0], rng.uniform(0.5, 1, labels.max())])[labels]
    body = ndimage.gaussian_filter(own * (1 - 0.3 * rim) * (1 + 0.15 * clouds(1.5)), 1)
    grain = rng.normal(size=(*labels.shape, 3))
    if kind == "fluorescence":
        return (600 + 150 * clouds(30) + 1800 * body + 160 * grain[..., 0]).clip(0).astype(np.uint16), labels
    if kind == "stained":
        blue, pink = 0.9 * body + 0.1 * clouds(3).clip(0), 0.35 + 0.15 * clouds(5)
        light = np.exp(-blue[..., None] * (0.65, 0.7, 0.29) - pink[..., None] * (0.07, 0.99, 0.11))
        return (245 * light + 7 * grain).clip(0, 255).astype(np.uint8), labels
    edge = ndimage.gaussian_filter(rim * own, 1) - 0.6 * ndimage.gaussian_filter(rim * own, 2.5)
    light = 150 + 18 * clouds(40) - 90 * edge + 7 * clouds(1) * (labels > 0) + 3 * clouds(3) + 4 * grain[..., 0]
    return light.clip(0, 255).astype(np.uint8), labels


def strokes_for(labels, share=0.02, seed=1):
    """Short lines, each within one class, that cover about so much of the image."""
    rng = np.random.default_rng(seed)
    classes = np.where(labels > 0, INSIDE, BACKGROUND)
    classes[segmentation.find_boundaries(labels, mode="inner", connectivity=labels.ndim)] = BORDER
    strokes = np.zeros(labels.shape, np.uint8)
    for number in (INSIDE, BACKGROUND, BORDER):
        places, painted = np.argwhere(classes == number), 0
        while painted < share * labels.size / 3:
            *plane, y, x = places[rng.integers(len(places))]
            tall, wide = rng.permutation([1, 8])
            near = (*plane, slice(max(y - tall, 0), y + tall + 1), slice(max(x - wide, 0), x + wide + 1))
            painted += np.count_nonzero((classes[near] == number) & (strokes[near] == 0))
            strokes[near][classes[near] == number] = number
    return strokes


def peer_classes(image, strokes, others=()):
    """The classes of the image, and then those of each of the others."""

    def features(one):
        return feature.multiscale_basic_features(one, channel_axis=-1 if one.ndim > strokes.ndim else None)

    own = features(image)
    forest = RandomForestClassifier(50, n_jobs=-1, random_state=1).fit(own[strokes > 0], strokes[strokes > 0])
    for one in (own, *map(features, others)):
        yield forest.predict(one.reshape(-1, one.shape[-1])).reshape(one.shape[:-1])


def peer_objects(classes):
    cores = measure.label(morphology.remove_small_objects(classes == INSIDE, 10), connectivity=1)
    return segmentation.watershed(ndimage.distance_transform_edt(cores == 0), cores, mask=classes != BACKGROUND)


def f1_of(found, truth):
    """Objects match if they share more than half of their union."""
    pairs, shared = np.unique(np.stack([found.ravel(), truth.ravel()]), axis=1, return_counts=True)
    union = np.bincount(found.ravel())[pairs[0]] + np.bincount(truth.ravel())[pairs[1]] - shared
    matched = np.count_nonzero((2 * shared > union) & pairs.all(axis=0))
    return 2 * matched / (len(np.unique(found[found > 0])) + len(np.unique(truth[truth > 0])))
