# Distances between the surfaces of masks.
cases:
  # The true pixel is at (0, 0), and the predicted ones are at (0, 3) and (4, 3): 3 and 5 away.
  # From the truth, the nearer of them is 3 away.
  - id: hausdorff_distance/two-points
    title: The Hausdorff distance is the longest way from one surface to the other
    tags: [surfaces]
    metric: hausdorff_distance
    <<: &points
      y_true: [[[1, 0, 0, 0, 0], &blank [0, 0, 0, 0, 0], *blank, *blank, *blank]]
      y_pred: [[[0, 0, 0, 1, 0], *blank, *blank, *blank, [0, 0, 0, 1, 0]]]
    expected: 5
    calls:
      - {library: torchmetrics, api: HausdorffDistance, args: {num_classes: 2, input_format: index},
         expected: 5}
      - {library: torchmetrics, api: hausdorff_distance,
         args: {num_classes: 2, input_format: index}, expected: [[5]]}

  - {id: hausdorff_distance/from-the-truth, title: The libraries measure only towards the truth,
     tags: [surfaces], metric: hausdorff_distance, <<: *points,
     conventions: {direction: to_prediction}, expected: 3}
  - {id: hausdorff_distance/taxicab, title: A taxicab goes 4 down and 3 across, tags: [surfaces],
     metric: hausdorff_distance, <<: *points, conventions: {distance: taxicab}, expected: 7}
  - {id: hausdorff_distance/chessboard, title: A king needs 4 moves, tags: [surfaces],
     metric: hausdorff_distance, <<: *points, conventions: {distance: chessboard}, expected: 4}
  # sqrt((4 * 2)^2 + (3 * 5)^2)
  - {id: hausdorff_distance/spacing, title: Only torchmetrics takes the size of a pixel,
     tags: [surfaces], metric: hausdorff_distance, <<: *points, conventions: {spacing: [2, 5]},
     expected: 17}
  # 3 + 0.95 * (5 - 3)
  - {id: hausdorff_distance/percentile-95, title: Only MindSpore takes a percentile,
     tags: [surfaces], metric: hausdorff_distance, <<: *points, conventions: {percentile: 95},
     expected: 4.9}
  # Of 3, 3 and 5, it is 3 + 0.9 * (5 - 3).
  - {id: hausdorff_distance/percentile-pooled, title: A percentile may be of both directions at once,
     tags: [surfaces], metric: hausdorff_distance, <<: *points,
     conventions: {percentile: 95, both_directions: pooled}, expected: 4.8}
  - {id: hausdorff_distance/percentile-zero, title: MindSpore takes a percentile of 0 for none,
     tags: [surfaces], metric: hausdorff_distance, <<: *points, conventions: {percentile: 0},
     expected: 3}

  - id: hausdorff_distance/one-pixel
    title: MindSpore's cropping leaves a single pixel without a surface
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: &dot [[[0, 0], [0, 1]]]
    y_pred: *dot
    expected: 0

  - id: hausdorff_distance/line-and-its-ends
    title: Every pixel of a line is on its surface, and its middle is 1 from either end
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: [[[0, 0, 0], [1, 0, 1], [0, 0, 0]]]
    y_pred: [[[0, 0, 0], [1, 1, 1], [0, 0, 0]]]
    expected: 1

  - id: hausdorff_distance/wide-image
    title: torchmetrics finds equal masks apart, unless the image is square
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: &wide [[[1, 1, 0, 0], [1, 1, 0, 0]]]
    y_pred: *wide
    expected: 0

  - id: hausdorff_distance/tall-image
    title: torchmetrics raises on an image that is higher than wide
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: [[[1, 1], [1, 1], [0, 0]]]
    y_pred: [[[0, 0], [1, 1], [1, 1]]]
    expected: 1

  # The images have 1 and 0.
  - id: hausdorff_distance/two-images
    title: MindSpore keeps only the last image
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: [[[1, 1], [0, 0]], [[1, 0], [0, 1]]]
    y_pred: [[[0, 0], [1, 1]], [[1, 0], [0, 1]]]
    expected: 1/2

  - id: hausdorff_distance/empty-truth
    title: A surface is infinitely far from none
    tags: [surfaces]
    metric: hausdorff_distance
    <<: &invented
      y_true: [[[0, 0], [0, 0]]]
      y_pred: [[[1, 0], [0, 1]]]
    expected: .inf

  - {id: hausdorff_distance/empty-truth-percentile, title: MindSpore's percentile of infinity is NaN,
     tags: [surfaces], metric: hausdorff_distance, <<: *invented, conventions: {percentile: 95},
     expected: .inf}

  # Class 1 has 1, class 2 has 2, and neither mask has class 3.
  - id: hausdorff_distance/absent-class
    title: torchmetrics raises on a class that neither mask has
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: [[[1, 1, 0], [0, 0, 0], [2, 0, 0]]]
    y_pred: [[[0, 0, 0], [1, 1, 0], [0, 0, 2]]]
    classes: 4
    expected: 3/2

  # Opposite corners of a cube are 3 steps apart.
  - id: hausdorff_distance/volume
    title: torchmetrics takes no volumes
    tags: [surfaces]
    metric: hausdorff_distance
    y_true: [[[[1, 0], [0, 0]], [[0, 0], [0, 0]]]]
    y_pred: [[[[0, 0], [0, 0]], [[0, 0], [0, 1]]]]
    conventions: {distance: taxicab}
    expected: 3

  # (3 + 5 + 3) / 3
  - {id: mean_surface_distance/unequal-surfaces, title: MindSpore averages the two directions' means,
     tags: [surfaces], metric: mean_surface_distance, <<: *points, conventions: {direction: both},
     expected: 11/3}
  - {id: mean_surface_distance/unstated, title: MindSpore measures one direction by default,
     tags: [surfaces], metric: mean_surface_distance, <<: *points, expected: 11/3}
  # (4 + 3) / 2
  - {id: mean_surface_distance/averaged, title: The two directions may count alike, tags: [surfaces],
     metric: mean_surface_distance, <<: *points,
     conventions: {direction: both, both_directions: averaged}, expected: 7/2}

  # The centre of the block is not on its surface, and the 8 pixels around it are 1 move away.
  - id: mean_surface_distance/inner-pixels
    title: Only the surface is measured, so a pixel inside a block is away from it
    tags: [surfaces]
    metric: mean_surface_distance
    y_true: [[[1, 1, 1], [1, 1, 1], [1, 1, 1]]]
    y_pred: [[[0, 0, 0], [0, 0.9, 0], [0, 0, 0.2]]]
    conventions: {distance: chessboard}
    expected: 1

  # sqrt((9 + 25) / 2)
  - {id: rms_surface_distance/directed, title: MindSpore omits the root of a directed distance,
     tags: [surfaces], metric: rms_surface_distance, <<: *points,
     conventions: {direction: to_truth}, expected: 4.123106}
  # sqrt((9 + 25 + 9) / 3)
  - {id: rms_surface_distance/symmetric, title: MindSpore averages the two directions' mean squares,
     tags: [surfaces], metric: rms_surface_distance, <<: *points, conventions: {direction: both},
     expected: 3.785939}
