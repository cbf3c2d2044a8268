# Regression: errors, explained variance, and how they depend on outputs, weights and precision.
cases:
  # Errors 1, 0 and 2.
  - id: mae/three-rows
    title: On one output the libraries agree
    tags: [regression]
    metric: mae
    <<: &three {y_true: [1.0, 2.0, 4.0], y_pred: [2.0, 2.0, 2.0]}
    expected: 1
  - {id: mse/three-rows, title: On one output the libraries agree, tags: [regression],
     metric: mse, <<: *three, expected: 5/3}
  # The root of 5/3.
  - {id: rmse/three-rows, title: scikit-learn moved RMSE to a function of its own in 1.4,
     tags: [regression], metric: rmse, <<: *three, expected: 1.2909944487358056}
  - {id: mse/columns, title: "evaluate needs another configuration for (N,1)", tags: [regression],
     metric: mse, y_true: [[1.0], [2.0], [4.0]], y_pred: [[2.0], [2.0], [2.0]], expected: 5/3}
  - {id: mse/vector-against-column, title: "A model's (N,1) output against an (N,) truth",
     tags: [regression], metric: mse, <<: *three, y_pred: [[2.0], [2.0], [2.0]], expected: 5/3}
  - {id: mse/integers, title: Integers on both sides, tags: [regression],
     metric: mse, y_true: [1, 2, 4], y_pred: [2, 2, 2], expected: 5/3}

  # Both errors are 0.5.
  - id: mae/integer-predictions
    title: Keras 3 converts the truth to the dtype of the predictions
    tags: [regression]
    metric: mae
    y_true: [1.5, 2.5]
    y_pred: [1, 2]
    expected: 0.5

  - id: mae/float32-predictions
    title: From 1.10 on, scikit-learn rounds a float64 truth to the dtype of the predictions
    tags: [regression, precision]
    metric: mae
    y_true: [10000.1]
    y_pred: [10000.0]
    dtype: {y_pred: float32}
    expected: 0.1

  # 2^24 + 1 is the first whole number that float32 lacks.
  - id: mae/beyond-float32
    title: A library that stores float32 loses an error of 1 in 16 million
    tags: [regression, precision]
    metric: mae
    y_true: [16777217.0]
    y_pred: [16777216.0]
    expected: 1

  # Every error is 1 in the first output and 7 in the second.
  - id: mae/two-outputs
    title: MindSpore sums over the outputs where the others average
    tags: [regression, multioutput]
    metric: mae
    <<: &two
      y_true: [[1.0, 10.0], [2.0, 20.0], [3.0, 30.0]]
      y_pred: [[2.0, 17.0], [3.0, 27.0], [4.0, 37.0]]
    expected: 4
  - {id: mse/two-outputs, title: MindSpore sums over the outputs where the others average,
     tags: [regression, multioutput], metric: mse, <<: *two, expected: 25}
  - {id: mse/two-outputs-in-float32, title: scikit-learn's float32 sums are good for a few rows,
     tags: [regression, multioutput, precision], metric: mse, <<: *two, dtype: float32, expected: 25}
  - {id: mse/outputs-summed, title: The squared length of each row's error,
     tags: [regression, multioutput], metric: mse, <<: *two, conventions: {multioutput: sum},
     expected: 50}
  - {id: mae/each-output, title: Keras and MindSpore give no value per output,
     tags: [regression, multioutput], metric: mae, <<: *two, conventions: {multioutput: none},
     expected: [1, 7]}
  # (3 * 1 + 7) / 4.
  - {id: mae/weighted-outputs, title: Only scikit-learn and evaluate weigh outputs,
     tags: [regression, multioutput], metric: mae, <<: *two, conventions: {multioutput: [3, 1]},
     expected: 10/4}
  # The root of (1 + 49) / 2.
  - id: rmse/two-outputs
    title: Since 0.23.2 scikit-learn averages the outputs' roots, so RMSE is not the root of MSE
    source: https://github.com/scikit-learn/scikit-learn/issues/21864
    tags: [regression, multioutput]
    metric: rmse
    <<: *two
    expected: 5
  - {id: rmse/mean-of-roots, title: Keras and torchmetrics take the root last,
     tags: [regression, multioutput], metric: rmse, <<: *two, conventions: {multioutput: mean},
     expected: 4}
  - id: mse/functions
    title: The function forms of torchmetrics match its classes
    tags: [regression, multioutput]
    metric: mse
    <<: *two
    expected: 25
    calls:
      - {library: torchmetrics, api: mean_squared_error, expected: 25}
      - {library: torchmetrics, api: mean_squared_error, args: {num_outputs: 2}, expected: [1, 49]}
      - {library: torchmetrics, api: mean_squared_error, args: {squared: false}, expected: 5}
      - {library: torchmetrics, api: mean_absolute_error, expected: 4}

  # Squared errors 1, 1 and 16. The batches' means are 1 and 16.
  - id: mse/uneven-batches
    title: Keras counts an (N,) batch as one sample, so a short last batch weighs too much
    tags: [regression, batches]
    metric: mse
    <<: &uneven {y_true: [0.0, 0.0, 0.0], y_pred: [1.0, 1.0, 4.0], batch_size: 2}
    expected: 6
  - {id: mse/uneven-batches-of-columns, title: "As (N,1), Keras pools the batches",
     tags: [regression, batches], metric: mse, y_true: [[0.0], [0.0], [0.0]],
     y_pred: [[1.0], [1.0], [4.0]], batch_size: 2, expected: 6}

  # Errors 0, 0, 1, 1, 5 and 5: the root of 52/6. The batches' roots are 0, 1 and 5.
  - id: rmse/batches-pooled
    title: The libraries' own RMSE pools the batches
    source: https://github.com/keras-team/keras/issues/1170
    tags: [regression, batches]
    metric: rmse
    <<: &growing
      y_true: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
      y_pred: [1.0, 2.0, 4.0, 5.0, 10.0, 11.0]
      batch_size: 2
    expected: 2.943920288775949
  - id: rmse/mean-of-batches
    title: An RMSE function given to Keras's compile is averaged over the batches, and comes out low
    source: https://github.com/keras-team/keras/issues/1170
    tags: [regression, batches]
    metric: rmse
    <<: *growing
    conventions: {batches: mean}
    expected: 2

  # (1 * 1 + 3 * 9) / 4.
  - id: mse/weights
    title: Keras raises on weights for (N,) input
    tags: [regression, weights]
    metric: mse
    <<: &weighted {y_true: [0.0, 0.0], y_pred: [1.0, 3.0], sample_weight: [1, 3]}
    expected: 7
  # The root of 7.
  - {id: rmse/weights, title: "Keras's RMSE does take weights for (N,) input",
     tags: [regression, weights], metric: rmse, <<: *weighted, expected: 2.6457513110645907}

  # (0.1 + 0.1 + 0.1 + 0.2) / 4.
  - id: mape/in-percent
    title: Only Keras gives the percentage that the name promises
    source: https://github.com/scikit-learn/scikit-learn/issues/23408
    tags: [regression, scale]
    metric: mape
    <<: &tenths {y_true: [10.0, 20.0, 40.0, 50.0], y_pred: [11.0, 18.0, 44.0, 40.0]}
    conventions: {scale: percent}
    expected: 12.5
  - {id: mape/as-fraction, title: Keras's value is 100 times the others', tags: [regression, scale],
     metric: mape, <<: *tenths, expected: 1/8}
  # 1 / 2^-52.
  - {id: mape/zero-truth, title: A truth of 0 is divided by each library's own small number,
     tags: [regression], metric: mape, y_true: [0.0], y_pred: [1.0], expected: 4503599627370496}
  # The outputs have (1/2 + 1/4) / 2 and (0 + 1/2) / 2.
  - {id: mape/each-output, title: torchmetrics has no MAPE per output,
     tags: [regression, multioutput], metric: mape, y_true: [[2.0, 1.0], [-4.0, 2.0]],
     y_pred: [[1.0, 1.0], [-5.0, 3.0]], conventions: {multioutput: none}, expected: [3/8, 1/4]}

  # (2/3 + 2/9) / 2.
  - id: smape/two-rows
    title: evaluate's script fails with a current scikit-learn
    tags: [regression]
    metric: smape
    <<: &near {y_true: [2.0, 4.0], y_pred: [1.0, 5.0]}
    expected: 4/9
  # 0/0 counts as 0, and opposite signs give the most, 2.
  - {id: smape/zeros-and-signs, title: Two zeros are no error and a wrong sign is the largest,
     tags: [regression], metric: smape, y_true: [0.0, 1.0], y_pred: [0.0, -3.0], expected: 1}
  - id: smape/functions
    title: The symmetric error divides by the mean of both sides
    tags: [regression]
    metric: smape
    <<: *near
    expected: 4/9
    calls:
      - {library: torchmetrics, api: symmetric_mean_absolute_percentage_error, expected: 4/9}
      - {library: torchmetrics, api: mean_absolute_percentage_error, expected: 3/8}

  # Both rows have (log 2)^2.
  - id: msle/doubled
    title: Twice and half are the same error
    tags: [regression]
    metric: msle
    <<: &doubled {y_true: [1.0, 3.0], y_pred: [3.0, 1.0]}
    expected: 0.4804530139182014
  # (log 2 - log 0.5)^2 = 4 (log 2)^2.
  - {id: msle/negative-prediction,
     title: Keras raises a negative value to about 0 and scikit-learn refused it until 1.6,
     tags: [regression], metric: msle, y_true: [1.0], y_pred: [-0.5], expected: 1.9218120556728056}
  - {id: msle/below-minus-one, title: The logarithm has no value but Keras gives one,
     tags: [regression], metric: msle, y_true: [1.0], y_pred: [-2.0], expected: .nan}
  # log(10002/10001)^2.
  - {id: msle/close-and-large, title: The difference of two float32 logarithms keeps few digits,
     tags: [regression, precision], metric: msle, y_true: [10000.0], y_pred: [10001.0],
     expected: 9.9970e-09}

  # log((e^2 + e^-2) / 2).
  - {id: log_cosh/error-of-two, title: Between the squared and the absolute error,
     tags: [regression], metric: log_cosh, <<: *doubled, expected: 1.3250027473578645}
  # 100 - log 2, and 1000 - log 2.
  - {id: log_cosh/large-error, title: torchmetrics overflows in float32 from an error of 89,
     tags: [regression], metric: log_cosh, y_true: [0.0], y_pred: [100.0], dtype: float32,
     expected: 99.30685281944005}
  - {id: log_cosh/huge-error, title: torchmetrics overflows in float64 from an error of 710,
     tags: [regression], metric: log_cosh, y_true: [0.0], y_pred: [1000.0],
     expected: 999.3068528194401}
  # x^2/2 - x^4/12 at x = 0.0001.
  - {id: log_cosh/small-error, title: A small error drowns beside log 2 in Keras,
     tags: [regression, precision], metric: log_cosh, y_true: [0.0], y_pred: [0.0001],
     expected: 4.999999991666667e-09}
  - id: log_cosh/functions
    title: The function forms of torchmetrics match its classes
    tags: [regression]
    metric: log_cosh
    <<: *doubled
    expected: 1.3250027473578645
    calls:
      - {library: torchmetrics, api: log_cosh_error, expected: 1.3250}
      - {library: torchmetrics, api: mean_squared_log_error, expected: 0.4805}

  # The mean of 2 (y log(y/2) - y + 2) is log(1/2) + 3 log(3/2) = log(27/16).
  - id: tweedie_deviance/poisson
    title: Power 1 is the Poisson deviance
    tags: [regression]
    metric: tweedie_deviance
    <<: &counts {y_true: [1.0, 3.0], y_pred: [2.0, 2.0]}
    conventions: {power: 1}
    expected: 0.5232481437645479
  # The mean of 2 (log(2/y) + y/2 - 1) is log(4/3).
  - id: tweedie_deviance/gamma
    title: Power 2 is the gamma deviance
    tags: [regression]
    metric: tweedie_deviance
    <<: *counts
    conventions: {power: 2}
    expected: 0.2876820724517809
    calls:
      - {library: scikit-learn, api: mean_gamma_deviance, expected: 0.2877}
      - {library: scikit-learn, api: mean_poisson_deviance, expected: 0.5232}
      - {library: torchmetrics, api: tweedie_deviance_score, args: {power: 2}, expected: 0.2877}
  # At power 1.5 a row has 4 (sqrt(y) - sqrt(p))^2 / sqrt(p): 8 and 4.
  - {id: tweedie_deviance/compound-poisson, title: A power between 1 and 2 admits a truth of 0,
     tags: [regression], metric: tweedie_deviance, y_true: [0.0, 4.0], y_pred: [4.0, 1.0],
     conventions: {power: 1.5}, expected: 6}

  # The squared errors sum to 1, and the squared deviations to 14/3.
  - id: r2/three-rows
    title: Keras refuses (N,) input, and evaluate rounds to three places
    tags: [regression]
    metric: r2
    <<: &fit {y_true: [1.0, 2.0, 4.0], y_pred: [1.0, 2.0, 3.0]}
    expected: 11/14
  - {id: r2/integers, title: Integers on both sides, tags: [regression], metric: r2,
     y_true: [[1], [2], [4]], y_pred: [[1], [2], [3]], expected: 11/14}
  # The mean is 11/4, so the squared deviations sum to (49 + 9 + 2 * 25) / 16, and the errors to 2.
  - {id: r2/weights, title: Weights move the mean of the truth too, tags: [regression, weights],
     metric: r2, <<: *fit, sample_weight: [1, 1, 2], expected: 19/27}
  # 1 - (3/14) * 2 / 1.
  - {id: r2/adjusted, title: scikit-learn has no adjusted R2, tags: [regression], metric: r2,
     <<: *fit, conventions: {regressors: 1}, expected: 4/7}

  # The squared errors sum to 22.5. The squared deviations sum to 40 in y_true, and 2.5 in y_pred.
  - id: r2/argument-order
    title: torchmetrics takes the predictions first, and scikit-learn the truth
    source: https://github.com/Lightning-AI/torchmetrics/issues/1161
    tags: [regression]
    metric: r2
    y_true: &wide [1.0, 3.0, 5.0, 7.0, 9.0]
    y_pred: &narrow [4.0, 4.5, 5.0, 5.5, 6.0]
    expected: 7/16
  - {id: r2/arguments-swapped, title: R2 is not symmetric so the wrong order gives -8,
     source: "https://github.com/Lightning-AI/torchmetrics/issues/1161", tags: [regression],
     metric: r2, y_true: *narrow, y_pred: *wide, expected: -8}

  # The outputs have errors of 1 and 2 against deviations of 2 and 8.
  - id: r2/two-outputs
    title: Each output gets its own score, and then an equal share
    tags: [regression, multioutput]
    metric: r2
    <<: &two-fits
      y_true: [[-1.0, -2.0], [0.0, 0.0], [1.0, 2.0]]
      y_pred: [[0.0, -1.0], [0.0, 0.0], [1.0, 1.0]]
    expected: 5/8
  # 1 - 3/10.
  - {id: r2/by-variance, title: The output that varies more counts more,
     tags: [regression, multioutput], metric: r2, <<: *two-fits,
     conventions: {multioutput: variance_weighted}, expected: 7/10}
  # 1 - (3/8) * 2 / 1.
  - {id: r2/adjusted-two-outputs, title: Older Keras takes three rows of two outputs for six samples,
     tags: [regression, multioutput], metric: r2, <<: *two-fits, conventions: {regressors: 1},
     expected: 1/4}

  - id: r2/perfect-constant
    title: A perfect prediction of a constant is 0/0, which is 1 or NaN by library and release
    source: https://github.com/keras-team/keras/pull/23420
    tags: [regression, zero-division]
    metric: r2
    <<: &constant {y_true: [[3.0], [3.0], [3.0], [3.0]], y_pred: [[3.0], [3.0], [3.0], [3.0]]}
    expected: 1
  - {id: r2/constant-by-variance, title: With no variance to weigh by only scikit-learn has a value,
     tags: [regression, zero-division], metric: r2, <<: *constant,
     conventions: {multioutput: variance_weighted}, expected: 1}
  - {id: r2/missed-constant, title: A wrong prediction of a constant is 0 or minus infinity,
     tags: [regression, zero-division], metric: r2, y_true: [2.0, 2.0, 2.0],
     y_pred: [1.0, 2.0, 3.0], expected: 0}
  - {id: r2/inexact-constant, title: The mean of three times 0.1 is not 0.1 in binary,
     tags: [regression, zero-division], metric: r2, y_true: [0.1, 0.1, 0.1],
     y_pred: [0.1, 0.2, 0.3], expected: 0}
  - {id: r2/one-row, title: One row gives NaN or 0 or an error, tags: [regression, zero-division],
     metric: r2, y_true: [[1.0]], y_pred: [[2.0]], expected: .nan}

  # 1 - 8e-6 / 2e-6.
  - {id: r2/small-targets, title: torchmetrics calls a reversed prediction of small values perfect,
     tags: [regression], metric: r2, y_true: [0.001, 0.002, 0.003], y_pred: [0.003, 0.002, 0.001],
     expected: -3}

  # The squared errors sum to 1, and the squared deviations to 2.
  - id: r2/large-offset
    title: Sums of squares near 10,000 leave float32 no digits for the variance
    tags: [regression, precision]
    metric: r2
    <<: &offset
      y_true: [[10000.0], [10001.0], [10002.0]]
      y_pred: [[10000.0], [10001.0], [10003.0]]
      dtype: float32
    expected: 1/2
  # The errors 0, 0 and -1 have a variance of 2/9, against 2/3.
  - {id: explained_variance/large-offset, title: torchmetrics cancels here as it does in R2,
     tags: [regression, precision], metric: explained_variance, <<: *offset, expected: 2/3}
  # Each error is constant within its output.
  - {id: explained_variance/constant-bias, title: Unlike R2 it forgives a constant error,
     tags: [regression, multioutput], metric: explained_variance, <<: *two, expected: 1}
  # The errors have variances of 2/9 and 2/3, against 2/3 and 8/3.
  - id: explained_variance/each-output
    title: The function forms of torchmetrics match its classes
    tags: [regression, multioutput]
    metric: explained_variance
    <<: *two-fits
    conventions: {multioutput: none}
    expected: [2/3, 3/4]
    calls:
      - {library: torchmetrics, api: explained_variance, args: {multioutput: raw_values},
         expected: [2/3, 3/4]}
      - {library: torchmetrics, api: r2_score, args: {multioutput: raw_values}, expected: [1/2, 3/4]}
