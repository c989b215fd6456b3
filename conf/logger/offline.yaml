mode: offline
project: dsreg
entity: null
