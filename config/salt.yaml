structure: salt.data
units: real
cutoff: 7.9
mixing: arithmetic
boundary: slab
electrodes:
  - {name: lower, molecules: [1], eta: 1.8, potential: -1}
  - {name: upper, molecules: [2], eta: 1.8, potential: 1}
