"""From proposals to priced fixes, an ordered plan, and an ending for each part of the bill."""
