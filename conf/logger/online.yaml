mode: online
project: dsreg
entity: null
