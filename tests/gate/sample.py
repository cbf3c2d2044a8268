"""Cases for the gate's tests. scikit-learn 1.3 gives 1 for the first, and other releases 0."""

NO_HIT = """\
  - {id: f1/no-hit, metric: f1, y_true: [1, 1, 0, 0, 0], y_pred: [0, 0, 1, 1, 0],
     conventions: {zero_division: 1}}
"""
THIRD = "  - {id: recall/third, metric: recall, y_true: [1, 1, 1, 0], y_pred: [1, 0, 0, 0]}\n"
SCORES = "  - {id: recall/scores, metric: recall, y_true: [1, 0], y_pred: [0.7, 0.2]}\n"
CASES = f"cases:\n{NO_HIT}{THIRD}{SCORES}"
