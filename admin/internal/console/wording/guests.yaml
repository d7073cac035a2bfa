weak_quota:
  en: "one person can be many guests, for instance with a second browser, so a limit for each player is weak. The stock is firm: no more coupons than that are given away"
  zh: "一个人可以创建多个游客身份（例如换一个浏览器），因此每人限额的约束较弱。库存是硬性上限，发出的券不会超过库存。"
no_cash:
  en: "guests cannot win the cash, only the other prizes. Cash goes to players who sign in"
  zh: "游客不会抽中现金，只能获得其他奖品。现金只发给已登录的玩家。"
only_cash:
  en: "guests cannot play this task, since it has only cash. Add a prize of another kind, or have players sign in"
  zh: "此任务只有现金，游客无法参加。请添加其他类型的奖品，或让玩家登录。"
outside_audience:
  zh: "活动限定了参与人群，而游客不属于任何人群，因此游客无法参加。请取消其中一项设置。"
