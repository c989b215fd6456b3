"""Step 3: estimates of ∂x/∂h, and the ways to hold them."""
