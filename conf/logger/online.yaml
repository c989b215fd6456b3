mode: online
project: ${oc.env:WANDB_PROJECT,dsreg}
entity: null
