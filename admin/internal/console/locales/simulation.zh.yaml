Grants to each player a day: 每人每天获赠次数
Players in the groups, in percent: 属于指定人群的玩家（百分比）
"Write a number from 0 to %d, such as 2 or 0.5.": 请填写 0 至 %d 之间的数，例如 2 或 0.5。
At a limit on wins or tries: 中奖或抽奖次数已达上限
A grant beyond the task's tries: 发放次数超过任务的次数上限
A grant to a player who lacks its items: 发放时玩家缺少所需道具
Who could afford the tasks that need items: 有多少人凑齐了任务所需的道具
Open to: 可参与人数
Could afford it: 凑齐人数
Took part: 参与人数
Made-up players spend their items as soon as they can, and never save for a dearer task.: 虚拟玩家一凑齐就会用掉道具，不会为要求更高的任务攒着。
What became of those items: 这些道具的去向
Number spent: 已消耗
Left over: 未用完
Players with some left: 仍持有的人数
Refused tries are not among the draws. Their numbers are rough, since real players give up sooner or later than made-up ones.: 被拒绝的请求不计入抽奖次数。真实玩家何时放弃难以预料，这些数字仅供参考。
