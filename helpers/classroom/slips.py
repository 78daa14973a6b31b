"""The usual slips: what to tell the learner, and what each one would compute."""

from collections.abc import Collection

import numpy as np

from ..formula import Array
from ..language import N_
from ..maths.checked.attention import softmax

Made = Collection[str]  # the slips to make, as keys of DIAGNOSES; none gives the right answer

DIAGNOSES = {
    "unscaled": N_("You seem to have forgotten to divide by √d_k."),
    "by_d_k": N_("You seem to have divided by d_k instead of √d_k."),
    "by_root_n": N_(
        "You seem to have divided by the square root of the number of tokens. d_k is the number of columns of K."
    ),
    "by_root_d_model": N_(
        "You seem to have divided by √d_model instead of √d_k. d_k counts the columns of K, not of X."
    ),
    "scaled": N_(
        "You seem to have divided by √d_k. This exercise asks for the plain dot products."
    ),
    "transposed": N_(
        "You seem to have computed KQᵀ instead of QKᵀ. Rows are queries, and columns are keys."
    ),
    "no_exp": N_(
        "You seem to have divided the scores by their total without taking exponentials first."
    ),
    "no_total": N_("You seem to have taken exponentials, but not divided by their total."),
    "no_softmax": N_("You seem to have left out softmax. Turn the scores into weights."),
    "early_softmax": N_(
        "You seem to have applied softmax. This exercise asks for the scores before it."
    ),
    "unmixed": N_("These look like the weights A. The output is A times V."),
    "by_column": N_(
        "You seem to have applied softmax down the columns. It is each row that must add up to 1."
    ),
    "misaligned": N_(
        "The rows do not seem to be divided by their own totals. Put [:, None] after the totals."
    ),
    "whole_table": N_(
        "You seem to have divided by the total of the whole table. Add up each row by itself (axis=1)."
    ),
    "mixed_X": N_("You seem to have used the embeddings X in place of the values V."),
    "mixed_K": N_("You seem to have used the keys K in place of the values V."),
    "unmasked": N_("The mask seems to be missing."),
    "zero_mask": N_(
        "You seem to have set the future scores to 0. Since e⁰ = 1, they still get weight. Use −∞."
    ),
    "late_mask": N_(
        "You seem to have zeroed the weights after softmax. Then a row no longer adds up to 1."
    ),
    "wrong_triangle": N_(
        "You seem to have hidden the wrong triangle. Hide the future (upper right), not the past."
    ),
    "diagonal": N_("You seem to have hidden the diagonal too. A token may look at itself."),
    "used_W_K": N_("You seem to have multiplied by W_K instead of W_Q."),
    "used_W_V": N_("You seem to have multiplied by W_V instead of W_Q."),
    "other_W": N_(
        "You seem to have used the wrong matrix. Use W_Q for Q, W_K for K, and W_V for V."
    ),
    "naive": N_("You seem to have taken dot products of the embeddings, without W_Q and W_K."),
    "row_for_column": N_(
        "You seem to have swapped rows and columns. Each row shows where one word is looking."
    ),
    "one_sentence": N_(
        "You seem to have made the keys or values from Y too. The sentence being looked at is X."
    ),
    "swapped": N_(
        "The two sentences seem to have swapped roles. Queries come from Y; keys and values come from X."
    ),
    "no_W_O": N_("You seem to have forgotten to multiply by W_O after concatenating."),
    "W_O_rows": N_(
        "You seem to have taken dot products with the rows of W_O instead of its columns."
    ),
    "reversed_heads": N_("The heads seem to be in the wrong order. Head 1 goes on the left."),
}
SCALING = ("unscaled", "by_d_k")
ROW_SOFTMAX = ("no_softmax", "no_exp", "no_total")
SOFTMAX = (*ROW_SOFTMAX, "by_column", "misaligned", "whole_table")
MASKING = ("unmasked", "zero_mask", "late_mask", "wrong_triangle", "diagonal")


def scaled(made: Made, dots: Array, d_k: int, d_model: int = 1) -> Array:
    divisors = {
        "unscaled": 1,
        "by_d_k": d_k,
        "by_root_n": np.sqrt(dots.shape[-1]),
        "by_root_d_model": np.sqrt(d_model),
    }
    result: Array = dots / next((divisors[slip] for slip in made if slip in divisors), np.sqrt(d_k))
    return result


def scores(made: Made, Q: Array, K: Array, d_model: int = 1) -> Array:
    S = scaled(made, K @ Q.T if "transposed" in made else Q @ K.T, K.shape[-1], d_model)
    return softmax(S) if "early_softmax" in made else S


@np.errstate(invalid="ignore")  # a slip may well divide 0 by 0
def weights(made: Made, S: Array) -> Array:
    if "no_softmax" in made:
        return S
    tops: Array = np.where(np.isinf(S), 0, S) if "no_exp" in made else np.exp(S)
    if "no_total" in made:
        return tops
    axis = None if "whole_table" in made else -1
    if "by_column" in made:
        axis = 0
    result: Array = tops / tops.sum(axis=axis, keepdims="misaligned" not in made)
    return result


def masked_weights(made: Made, S: Array) -> Array:
    future = np.triu(np.ones(S.shape, bool), k=0 if "diagonal" in made else 1)
    hidden = future.T if "wrong_triangle" in made else future
    if "unmasked" in made:
        return weights(made, S)
    if "late_mask" in made:
        return weights(made, S) * ~hidden
    return weights(made, np.where(hidden, 0 if "zero_mask" in made else -np.inf, S))


def attended(made: Made, Y: Array, X: Array, W_Q: Array, W_K: Array, W_V: Array) -> Array:
    """Y looks at X. For self-attention, both are the same."""
    if "swapped" in made:
        Y, X = X, Y
    elif "one_sentence" in made:
        X = Y
    W = W_K if "mixed_K" in made else W_V
    mixed = X if "mixed_X" in made else X @ W
    A = weights(made, scores(made, Y @ W_Q, X @ W_K, X.shape[1]))
    return A if "unmixed" in made else A @ mixed


def combined(made: Made, Z1: Array, Z2: Array, W_O: Array) -> Array:
    concat = np.hstack([Z2, Z1] if "reversed_heads" in made else [Z1, Z2])
    if "no_W_O" in made:
        return concat
    return concat @ (W_O.T if "W_O_rows" in made else W_O)
