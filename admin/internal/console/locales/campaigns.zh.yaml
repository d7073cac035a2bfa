# Campaigns and their drafts.
Running: 进行中
No limit: 不限
"%.1f an hour": 每小时 %.1f 个
"%.1f a second": 每秒 %.1f 个
Paused. Nobody can draw until you resume.: 已暂停，恢复前玩家无法抽奖。
The pause is lifted.: 已解除暂停。
Version %d is published.: 第 %d 版已发布。
"%s changed this draft while you had it open, so nothing was saved. Your input is still here: compare it with theirs, and save again to replace theirs.": 在你编辑期间，%s 修改了这份草稿，因此本次未保存。你填写的内容仍在：请先对照，再次保存将覆盖对方的修改。
New campaign: 新建活动
The draft is discarded.: 草稿已删除。
Saved to the draft.: 已保存到草稿。
The file is now a draft.: 文件已存为草稿。
"%s has left the YAML of this draft unreadable, so nothing was saved. Mend it in another tab, and then save here again.": "%s 保存的 YAML 无法解析，因此本次未保存。请在另一个标签页中修正后，再回到这里保存。"
Saved. This is the copy.: 已保存，当前编辑的是副本。
Saved to the draft. Mend what is marked before you publish.: 已保存到草稿。发布前请修正标出的内容。
Now saved as “%s”.: 当前已保存为“%s”。
As now saved, the task has %d prizes.: 当前已保存的任务有 %d 个奖品。
No merchant: 无商户
Choose…: 请选择…
"%s (%d points)": "%s（%d 个点位）"
Each district: 每个区域
Each round: 每个场次
Basics: 基本信息
Simulation: 模拟
Review and publish: 审核发布
Write a whole number above 0.: 请填写大于 0 的整数。
Prizes won so far: 累计中奖数
Never: 不会
ID: ID
Time zone: 时区
Starts: 开始时间
Ends: 结束时间
Daily rounds: 每日场次
Currency: 币种
Reach, in metres: 领取范围（米）
Data for your app: 传给应用的数据
Limits for each player: 每位玩家的限制
Wins in all: 累计中奖次数
Wins a day: 每日中奖次数
Wait after a win: 中奖后冷却时间
Top speed, in km/h: 最高移动速度（公里/小时）
GPS accuracy, in metres: 定位精度要求（米）
Merchants: 商户
Prizes: 奖品
Picture: 图片
Wins for each player: 每人可中次数
Wins for each player a day: 每人每日可中次数
Top rate of wins: 最高发放速度
Smallest amount: 最小金额
Largest amount: 最大金额
Paid by: 付款方式
Time to collect: 领取期限
Valid until: 有效期至
Webhook name: Webhook 名称
Tasks: 任务
Set of places: 点位集
Districts: 区域
Separate stock for: 独立库存
Tries: 抽奖次数
Prizes to win: 投放的奖品
Chance, in %: 中奖概率（%）
Consolation prize: 保底奖品
Stock: 库存
Pace: 发放节奏
Districts with stock: 有库存的区域
choose a campaign file: 请选择活动文件。
the file is not plain text; save the campaign as YAML or JSON: 文件不是纯文本，请把活动另存为 YAML 或 JSON。
Download YAML: 下载 YAML
Clone: 复制
Resume: 恢复
Pause: 暂停
Stop all draws of %s?: 暂停“%s”的全部抽奖？
Edit: 编辑
Terms: 活动规则
Setting: 设置项
The most it can give away: 最多可能发出
Cash, at most: 现金上限
Stock in all: 总库存
Won so far: 已发出
At a glance: 基本情况
Dates: 时间
Open from start to end: 全程开放
"%s lacks %d coupon codes, and is sold out once it has none.": “%s”还缺 %d 个券码，券码用完即视为发完。
Upload them from the campaign's page once it is published.: 发布后可在活动页面上传。
This is the same as what is published now.: 与当前已发布的内容相同。
What changes from version %d: 相对第 %d 版的变化
Publish: 发布
Players get these terms within seconds. What has been won stays won.: 几秒内对玩家生效，已发出的奖品不受影响。
Search by name or ID: 按名称或 ID 搜索
Search: 搜索
Stock and budget are for each district in each round: 库存和预算按每个区域的每个场次单独计算
Stock and budget are for each district: 库存和预算按每个区域单独计算
Stock and budget are for each round: 库存和预算按每个场次单独计算
Stock and budget are for the whole task: 库存和预算由整个任务共用
Draft: 草稿
Drafts: 草稿
Players see nothing of a draft until it is published.: 草稿发布前，玩家看不到任何内容。
Saved by %s: 由 %s 保存
Discard this draft? That cannot be undone.: 删除这份草稿？删除后无法恢复。
Discard draft: 删除草稿
To do before publishing: 发布前需要处理
Save and go on: 保存并继续
Save: 保存
Back to the list: 返回列表
Save and copy: 保存并复制
Remove %s from the draft?: 从草稿中移除“%s”？
What players see.: 展示给玩家的名称。
For reports and your app. Keep it once it is published.: 用于报表和应用对接，发布后请勿修改。
"Optional, and handed to your app as it is. One key: value on each line, or JSON.": "选填，原样传给你的应用。每行一组 key: value，或填写 JSON。"
Prizes, where they lie, and when players can win them.: 发什么奖品、放在哪里、何时可抽。
Version: 版本
"Paused tasks: %d": "%d 个任务已暂停"
No campaign is published yet: 还没有已发布的活动
Upload the places where prizes will lie, then start a new campaign. It stays a draft until you publish it.: 先上传放置奖品的点位，再创建新活动。发布之前它只是草稿。
Go to places: 前往点位
Last saved: 最近保存
Changes version %d: 基于第 %d 版修改
Start from a campaign file: 从活动文件创建
YAML or JSON file: YAML 或 JSON 文件
It becomes a draft, which you can check and change first.: 文件会存为草稿，可先检查和修改。
Upload: 上传
"%s has a draft of this campaign that is not published.": "%s 有一份此活动的草稿尚未发布。"
Open the draft: 打开草稿
Upload codes: 上传券码
"Districts: %d": "%d 个区域"
Chance: 概率
The rest: 保底
Evenly over time: 匀速发放
Top up: 追加
Nothing matches this search.: 没有符合条件的结果。
Version %d: 第 %d 版
In force: 生效中
Open as a draft: 以此版本创建草稿
Roll back: 回滚
"Changes: %d": "%d 处变化"
Publishes the previous version again. It gives back no stock and lifts no pause.: 重新发布上一个版本。不会退回库存，也不会解除暂停。
Stock to add: 追加库存
Budget to add: 追加预算
Now %s.: 当前为 %s。
Review the change: 预览变化
Needed for cash, such as CNY, USD or EUR.: 发现金时必填，如 CNY、USD 或 EUR。
How close a player must come to a place.: 玩家须走到点位的多少米以内。
Dates and rounds: 时间与场次
All dates and rounds go by this clock.: 所有日期和场次都按此时区计算。
The hours in which prizes fall each day, with commas between. Leave it empty to be open from start to end.: 每天可抽奖的时段，用逗号分隔。留空表示全程开放。
All are optional.: 均为选填。
Such as 10s, 5m, 2h or 7d.: 如 10s（秒）、5m（分）、2h（时）、7d（天）。
Catches faked positions. 0 turns it off.: 用于识别虚假定位，填 0 表示关闭。
Refuses positions that are less exact.: 定位误差超过此值时不能抽奖。
For developers: 开发者选项
A coupon to redeem: 优惠券（可核销）
Cash, in a random amount: 现金（随机金额）
An item to collect: 道具（可收集）
Your staff, by hand: 人工付款
Your own system: 自有系统付款
Made automatically: 自动生成
Uploaded from a partner: 上传合作方的券码
"Leave it empty for no end. To include the last day, choose 00:00 on the day after it.": 留空表示长期有效。要包含最后一天，请选择次日 00:00。
"To include the last day, choose 00:00 on the day after it.": 要包含最后一天，请选择次日 00:00。
Limits: 限制
Over all players, such as 2/s, 30/m or 100/h.: 所有玩家合计，如 2/s、30/m 或 100/h。
Leave it empty for the server's usual one.: 留空则使用服务器默认的 Webhook。
No places have been uploaded yet. You can save this task now, and choose its places later.: 还没有上传点位。可以先保存任务，稍后再选择点位。
Task: 任务
Leave it empty to follow the campaign.: 留空则与活动一致。
For each player, at each place, in each round. Left empty it is 1, or no limit if the task spends items or is given out.: 每位玩家在每个点位、每个场次的次数。留空为 1 次；消耗道具或由你发放的任务则不限。
Only in some districts: 仅限部分区域
With none ticked, the whole set takes part.: 不勾选则整个点位集都参与。
Each try wins at most one. What the chances leave is a miss, or the consolation prize.: 每次至多抽中一个。剩余的概率为未中奖，或发放保底奖品。
Each then gets the whole stock and budget below, which multiplies the cost.: 勾选后，每一份都拥有下方的完整库存和预算，总成本会成倍增加。
At most at a rate: 限速发放
Add a prize: 添加奖品
Add a merchant: 添加商户
Add a task: 添加任务
"Next: prizes": 下一步：奖品
"Next: tasks": 下一步：任务
"Next: review": 下一步：审核
Merchants are partners whose name stands on a prize, and whose clerks redeem it. They are optional.: 商户是在奖品上署名、由其店员核销的合作方，可以不添加。
"Prizes are what players win: cash, coupons or items to collect.": 奖品是玩家能抽到的东西：现金、优惠券或可收集的道具。
A task lays prizes at a set of places, with their chances and their stock.: 任务把奖品投放到一组点位上，并设定概率和库存。
The forms cannot show this file until the faults below are mended.: 修正下列问题后，才能用表单编辑这个文件。
The file as it is now saved: 当前已保存的文件
Line %d: 第 %d 行
The same draft, as a campaign file: 同一份草稿的活动文件
Saving any form writes this file anew, without its comments.: 保存任何表单都会重写此文件，注释不会保留。
"%s has published version %d, which this draft did not start from": "%s 已发布第 %d 版，而这份草稿并非基于该版本"
These changes were made meanwhile. Publishing undoes any that the draft lacks.: 以下是在此期间的修改。草稿中没有的修改，发布后会被撤销。
A campaign with this ID exists. Publishing replaces it; to keep both, give the draft another ID.: 已有相同 ID 的活动，发布将替换它。如需同时保留，请为草稿换一个 ID。
I have seen version %d, and want to replace it: 我已查看第 %d 版，确认替换
Made-up players play the draft from start to end, by the real rules. Nothing is given away.: 让虚拟玩家按真实规则把草稿从头玩到尾，不会发出任何奖品。
Players in each round: 每场玩家人数
Seconds until all have come: 全部到场用时（秒）
Seconds between tries: 两次抽奖间隔（秒）
Places each one visits: 每人走访点位数
Simulate: 开始模拟
The set %s has not been uploaded, so made-up places stood in for it.: 点位集 %s 尚未上传，模拟中使用了虚拟点位。
Number won: 中奖数
Players who won: 中奖人数
Cash spent: 现金支出
Runs out: 是否发完
A clerk redeems for this ID in every campaign. Use the same ID again only for the same merchant.: 店员可核销此 ID 在所有活动中的优惠券。只有同一商户才应沿用相同的 ID。
Places or districts have changed: 点位或区域已有变化
Places or boundaries were uploaded after the stock was shared out. The campaign keeps its districts, places and weights unless you tick this.: 库存分配之后，又上传过点位或边界。若不勾选，活动沿用原来的区域、点位和权重。
Give stock to the districts and places as they are now: 按现在的区域和点位分配库存
With the tick, the campaign can give away up to %s.: 勾选后，活动最多可发放 %s。
Days of the week: 每周哪几天
Rounds begin only on the ticked days. With none ticked, they begin on every day.: 场次只在勾选的日子开始；都不勾选则每天都有。
With none ticked, the task follows the campaign.: 都不勾选则与活动一致。
Monday: 周一
Tuesday: 周二
Wednesday: 周三
Thursday: 周四
Friday: 周五
Saturday: 周六
Sunday: 周日
Shown to players from: 向玩家公开的时间
Leave it empty to show the campaign as soon as it is published.: 留空则发布后立即公开。
Only for these groups: 仅限这些人群
As your app names them when it signs a player in. Leave it empty for everyone.: 与应用在玩家登录时给出的人群名称一致。留空表示所有人。
This is only a test: 这只是一次测试
Its cash is never paid, and its prizes are marked. This cannot change after the first win.: 现金不会发放，奖品会带有测试标记。首次中奖后不能再改。
Tries a day: 每日抽奖次数
Won or missed, at all places together.: 无论是否中奖，所有点位合计。
Amounts in steps of: 金额步长
Such as 1 for whole amounts. The smallest and largest amount and every budget must fit it.: 如填 1 则金额都是整数。最低金额、最高金额和预算都必须是它的整数倍。
Valid after the win for: 中奖后有效时长
Redeemed only at: 仅限在这些门店核销
A set of stores. Leave it empty for any till of the merchant.: 选择门店所在的点位集。留空则商户的任何收银台都可核销。
How it is claimed: 领取方式
By coming near: 走到附近
By scanning a poster: 扫描海报
By coming near and scanning: 走到附近并扫码
From anywhere: 任何地点
Given by your server or staff: 由你的服务器或客服发放
Items to hold: 须持有的道具
A player must hold these, and keeps them.: 玩家必须持有，但不会消耗。
Items to spend: 须消耗的道具
Each try spends these, whether it wins or not.: 每次抽奖都会消耗，无论是否中奖。
Each place: 每个点位
Weights: 权重
"Campaigns that are damaged, and are not listed: %d": 有 %d 个活动的数据已损坏，未在此列出
