"""What has changed since format 1, in one module for each part of the product."""
