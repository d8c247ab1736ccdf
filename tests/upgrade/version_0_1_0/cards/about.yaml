deck: Upgrade
description: Cards of **every** kind, where $2^3=8$.
