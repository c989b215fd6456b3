mode: offline
project: ${oc.env:WANDB_PROJECT,dsreg}
entity: null
