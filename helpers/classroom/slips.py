"""The usual slips: what to tell the learner, and what each one would compute."""

from collections.abc import Collection

import numpy as np

from ..formula import Array
from ..language import N_
from ..maths.checked.attention import softmax

Made = Collection[str]  # the slips to make, as keys of DIAGNOSES; none gives the right answer

DIAGNOSES = {
    "unscaled": N_("√d_k で割るのを忘れているようです。"),
    "by_d_k": N_("√d_k ではなく、d_k で割っているようです。"),
    "by_root_n": N_(
        "d_k ではなく、トークン数の平方根で割っているようです。d_k は K の列の数です。"
    ),
    "by_root_d_model": N_(
        "√d_k ではなく、√d_model で割っているようです。d_k は X ではなく、K の列の数です。"
    ),
    "scaled": N_("√d_k で割っているようです。この問題では、割る前の内積を答えます。"),
    "transposed": N_(
        "見る側と見られる側が逆（QKᵀ ではなく KQᵀ）のようです。行がクエリ、列がキーです。"
    ),
    "no_exp": N_("指数をとらずに、スコアをそのまま合計で割っているようです。"),
    "no_total": N_("指数をとったあと、合計で割るのを忘れているようです。"),
    "no_softmax": N_("softmax をとるのを忘れているようです。スコアを重みに直してください。"),
    "early_softmax": N_("softmax までとっているようです。この問題では、その前のスコアを答えます。"),
    "unmixed": N_("重み A を答えているようです。出力は、A に V を掛けたものです。"),
    "by_column": N_("softmax を列ごと（縦）にとっているようです。合計が 1 になるのは行です。"),
    "misaligned": N_(
        "各行を、その行の合計で割れていないようです。合計に [:, None] を付けてください。"
    ),
    "whole_table": N_("表全体の合計で割っているようです。合計は行ごと（axis=1）にとります。"),
    "mixed_X": N_("バリュー V を混ぜるところで、埋め込み X を混ぜているようです。"),
    "mixed_K": N_("バリュー V を混ぜるところで、キー K を混ぜているようです。"),
    "unmasked": N_("マスクがかかっていないようです。"),
    "zero_mask": N_(
        "未来のスコアを 0 にしているようです。e⁰ = 1 なので重みが残ります。−∞ にしてください。"
    ),
    "late_mask": N_(
        "softmax のあとで重みを 0 にしているようです。これでは行の合計が 1 になりません。"
    ),
    "wrong_triangle": N_("隠す三角形が逆のようです。隠すのは過去ではなく未来（右上）です。"),
    "diagonal": N_("対角線（自分自身）まで隠しているようです。自分は見てかまいません。"),
    "used_W_K": N_("W_Q ではなく W_K を掛けているようです。"),
    "used_W_V": N_("W_Q ではなく W_V を掛けているようです。"),
    "other_W": N_("別の行列を掛けているようです。Q には W_Q、K には W_K、V には W_V を掛けます。"),
    "naive": N_("W_Q と W_K を掛けずに、埋め込みどうしの内積をとっているようです。"),
    "row_for_column": N_("行と列を取り違えているようです。行が見る側、列が見られる側です。"),
    "one_sentence": N_("キーやバリューも Y から作っているようです。見られる側は X です。"),
    "swapped": N_("2 つの文の役が逆のようです。クエリは Y から、キーとバリューは X から作ります。"),
    "no_W_O": N_("連結したあと、W_O を掛けるのを忘れているようです。"),
    "W_O_rows": N_("W_O の列ではなく、行との内積をとっているようです。"),
    "reversed_heads": N_("連結の順番が逆のようです。ヘッド 1 が左です。"),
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
