# Campaigns and their drafts. {1} stands for a part of a problem's message.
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
In %d of %d rounds, at the soonest after %.1f minutes: "%d 场发完（共 %d 场），最快 %.1f 分钟"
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
Logo address: 标志图片网址
Prizes: 奖品
Picture address: 图片网址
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
Add at least one prize.: 请至少添加一个奖品。
Add at least one task.: 请至少添加一个任务。
This is needed.: 此项必填。
Use 1 to 64 letters, digits, _ and -, without spaces.: 请使用 1 至 64 个英文字母、数字、_ 或 -，不含空格。
"The ID {1} is taken. Choose another.": "ID {1} 已被使用，请换一个。"
This must be after the start.: 必须晚于开始时间。
Choose a time zone from the list, such as Asia/Shanghai.: 请从列表中选择时区，如 Asia/Shanghai。
Write a date and a time, such as 2027-02-01 09:30.: 请填写日期和时间，如 2027-02-01 09:30。
"{1} is not a round. Write two times, such as 11:00-12:30.": "{1} 不是有效的场次。请填写起止时间，如 11:00-12:30。"
"{1} overlaps {2}.": "{1} 与 {2} 重叠。"
"Write a whole number from {2} to {3}.": "请填写 {2} 至 {3} 之间的整数。"
Write a length of time, such as 10s, 5m, 2h or 7d.: 请填写时长，如 10s、5m、2h 或 7d。
"Write a number from {3} to {4}.": "请填写 {3} 至 {4} 之间的数字。"
Write 1 or more, or leave it empty for no limit.: 请填写 1 或以上；留空表示不限。
Write a count for each second, minute or hour, such as 2/s, 30/m or 100/h.: 请填写每秒、每分钟或每小时的数量，如 2/s、30/m 或 100/h。
Write a percentage from 0 to 100.: 请填写 0 至 100 之间的百分比。
Write an address that begins with https://.: 请填写以 https:// 开头的网址。
"Write one key: value on each line, or a JSON object.": "请每行填写一组 key: value，或填写 JSON 对象。"
The chances add up to more than 100%.: 各奖品的概率之和超过了 100%。
This prize is already in the task.: 任务中已有这个奖品。
A task can have only one consolation prize.: 每个任务只能有一个保底奖品。
No round of the campaign falls between the task's start and its end.: 任务的起止时间内没有任何场次。
"Write at least {1}.": "不能小于 {1}。"
"On {1} up to {2} can be won through WeChat Pay, {4} of it in other campaigns. That is over the merchant's daily quota of {3}, so some winners may wait for a later day.": "{1} 当天通过微信支付最多可中出 {2}，其中 {4} 来自其他活动，超过了商户单日额度 {3}，部分中奖者可能要等到之后的日期才能领取。"
"On {1} up to {2} can be won through WeChat Pay. That is over the merchant's daily quota of {3}, so some winners may wait for a later day. Lower a budget, or slow the pace.": "{1} 当天通过微信支付最多可中出 {2}，超过了商户单日额度 {3}，部分中奖者可能要等到之后的日期才能领取。请降低预算或放慢发放速度。"
"On {1} one player can win up to {2} through WeChat Pay, {4} of it in other campaigns. That is over one user's daily quota of {3}. Limit a player's wins for each day.": "{1} 当天一名玩家通过微信支付最多可中 {2}，其中 {4} 来自其他活动，超过了单用户单日额度 {3}。请限制每人每天的中奖次数。"
"On {1} one player can win up to {2} through WeChat Pay. That is over one user's daily quota of {3}. Limit a player's wins for each day.": "{1} 当天一名玩家通过微信支付最多可中 {2}，超过了单用户单日额度 {3}。请限制每人每天的中奖次数。"
"{1} can be more than the limit of {2} for one WeChat Pay transfer. Such a win cannot be collected.": "{1} 的金额可能超过微信支付单笔转账限额 {2}，这样的奖金将无法领取。"
"{1} can be more than the {2} that WeChat Pay transfers by default. Lower its maximum, or have the limit raised.": "{1} 的金额可能超过微信支付默认的单笔限额 {2}。请降低最高金额，或申请提高限额。"
"WeChat Pay transfers no less than {1}.": "微信支付单笔转账不能低于 {1}。"
"Too little for {2} wins of at least {3}. Raise the budget to {4} in all, or lower the stock to {5}.": "不够发 {2} 份（每份至少 {3}）。请把总预算提高到 {4}，或把库存减到 {5}。"
"Too much for {2} wins of at most {3}. Lower the budget to {4} in all, or raise the stock to {5}.": "{2} 份（每份至多 {3}）发不完。请把总预算降到 {4}，或把库存加到 {5}。"
"The set {1} has not been uploaded. Choose another, or upload it under Places.": "点位集 {1} 尚未上传。请另选一个，或到“点位”中上传。"
"The district {1} is not known. Untick it, or upload its boundary under Places.": "区域 {1} 不存在。请取消勾选，或到“点位”中上传其边界。"
"The prize {1} is not in this draft. Choose another.": "草稿中没有奖品 {1}，请另选一个。"
"The merchant {1} is not in this draft. Choose another.": "草稿中没有商户 {1}，请另选一个。"
No place of this set lies in a district. Upload boundaries under Places, or untick “Each district”.: 该点位集的点位都不在任何区域内。请到“点位”中上传边界，或取消勾选“每个区域”。
"{1} of the {2} places lie outside the task's districts and are left out.": "{2} 个点位中有 {1} 个不在任务所选区域内，不会参与。"
"{1} of the {2} places lie in no district and are left out.": "{2} 个点位中有 {1} 个不属于任何区域，不会参与。"
"The set has no place in district {2}, so nothing can be won there.": "点位集在区域 {2} 内没有点位，那里无法中奖。"
"{1} has stock but no chance, so nobody wins it.": "{1} 有库存但概率为 0，无人能抽中。"
"{1} expires at {2}, before the task ends.": "{1} 将于 {2} 过期，早于任务结束时间。"
The task's dates reach outside the campaign. It is open only inside it.: 任务时间超出了活动时间，仅在活动期间开放。
"The campaign ended on {1}, so no player will see it.": "活动已于 {1} 结束，玩家不会看到它。"
"Task {1}, prize {2}: {4} have been won already, so the stock cannot be {3}.": "任务 {1} 的奖品 {2} 已发出 {4} 份，库存不能改为 {3}。"
"Task {1}, prize {2}: {4} has been spent already, so the budget cannot be {3}.": "任务 {1} 的奖品 {2} 已支出 {4}，预算不能改为 {3}。"
"Task {1}, prize {2}: the stock that remains cannot pay out exactly the budget that remains. Change both together.": "任务 {1} 的奖品 {2}：剩余库存无法恰好发完剩余预算，请同时调整两者。"
"Task {1} has given out prizes, so its rounds and its separate stock must stay. Add a new task instead.": "任务 {1} 已发出奖品，其场次和独立库存设置不能再改。请改为新建任务。"
There is no earlier version. To stop the campaign, pause it.: 没有更早的版本。如需停止活动，请暂停。
"{1} has published version {2} meanwhile, so nothing was published. Check it below.": "{1} 已在此期间发布了第 {2} 版，因此本次未发布。请查看下方内容。"
Write how much to add.: 请填写要追加的数量。
That is too large to simulate. Try fewer players.: 规模太大，无法模拟。请减少玩家人数。
choose a campaign file: 请选择活动文件。
the file is not plain text; save the campaign as YAML or JSON: 文件不是纯文本，请把活动另存为 YAML 或 JSON。
Download YAML: 下载 YAML
Clone: 复制
Resume: 恢复
Pause: 暂停
Stop all draws of %s?: 暂停“%s”的全部抽奖？
Edit: 编辑
Terms: 活动规则
Versions: 版本历史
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
Leave without saving what you have typed?: 填写的内容尚未保存，确定离开？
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
First published.: 首次发布。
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
Leave it empty for no end.: 留空表示长期有效。
Limits: 限制
Over all players, such as 2/s, 30/m or 100/h.: 所有玩家合计，如 2/s、30/m 或 100/h。
Leave it empty for the server's usual one.: 留空则使用服务器默认的 Webhook。
No places have been uploaded yet. You can save this task now, and choose its places later.: 还没有上传点位。可以先保存任务，稍后再选择点位。
Task: 任务
Leave it empty to follow the campaign.: 留空则与活动一致。
For each player, at each place, in each round.: 每位玩家在每个点位、每个场次的次数。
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
Each district in each round: 每个区域的每个场次
Number won: 中奖数
Players who won: 中奖人数
Cash spent: 现金支出
Runs out: 是否发完
A clerk redeems for this ID in every campaign. Use the same ID again only for the same merchant.: 店员可核销此 ID 在所有活动中的优惠券。只有同一商户才应沿用相同的 ID。
The places now lie in other districts: 点位所在的区域已有变化
Places or boundaries were uploaded after the districts got their stock. The campaign keeps those districts unless you tick this.: 各区域分到库存之后，又上传过点位或边界。若不勾选，活动沿用原来的区域。
Give stock to the districts as they are now: 按现在的区域分配库存
With the tick, the campaign can give away up to %s.: 勾选后，活动最多可发放 %s。
"{1} of the {2} places lie outside the districts that have stock and are left out. To give theirs stock, edit the campaign and tick that in the review.": "{2} 个点位中有 {1} 个不在有库存的区域内，不会参与。要给它们所在的区域分配库存，请编辑活动，并在“审核发布”中勾选。"
Every place in district {1} lies in a smaller ticked district too, so nobody wins its own stock.: 区域 {1} 内的点位都同时位于更小的已选区域内，因此没有人能抽中它自己的库存。
"Districts: %d, with %s": "%d 个区域，含 %s"
