#!/bin/sh
# Water boils
./c/celsius 212

# Summer
./c/celsius 70 85 100

# Winter
./c/celsius 40 0
