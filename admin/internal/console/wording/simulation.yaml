too_large:
  en: That is too large to simulate. Try fewer players.
  zh: 规模太大，无法模拟。请减少玩家人数。
bad_players:
  zh: 玩家人数应在 1 至 {1} 之间。
bad_points:
  zh: 每名玩家到访的点位数应在 1 至 {1} 之间。
bad_gap:
  zh: 两次抽奖的间隔应在 0.1 秒至 24 小时之间。
bad_arrival:
  zh: 玩家到场所需的时间不能为负。
bad_grants:
  zh: 每名玩家每天的获赠次数应在 0 至 {1} 之间。
bad_members:
  zh: 属于指定人群的玩家比例应在 0 至 100 之间。
