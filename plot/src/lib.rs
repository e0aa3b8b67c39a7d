//! Line plots and heat maps as SVG and PNG.
