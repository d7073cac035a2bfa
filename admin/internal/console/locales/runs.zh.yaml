# Payout runs.
Payouts: 打款
Cash that your team pays by hand. Start a run, pay its file at the bank, and record the results.: 由团队手动支付的现金。发起批次，按文件到银行付款，再登记结果。
Send nothing to the bank. Payments that were made already can be recorded.: 请勿向银行提交付款。已付出的款项仍可登记。
See the hold: 查看暂停详情
Upload results: 上传打款结果
Waiting for a run: 待发起批次
"Orders to pay: %d": 待打款订单 %d 笔
Outside a run, the first expires at: 若不发起批次，最早过期时间为
Only the oldest orders were counted, so more may wait.: 仅统计了最早的一部分订单，实际可能更多。
A run takes the oldest %d orders. Start more runs for the rest.: 每个批次最多包含最早的 %d 笔订单，其余请再发起批次。
"Left out, since their players are blocked: %d": 玩家已封禁，不纳入批次：%d 笔
"Left out, since their time is over: %d": 已过领取期限，不纳入批次：%d 笔
No run during the hold: 暂停期间不能发起
Start a run: 发起批次
No cash waits to be paid by hand.: 没有等待手动打款的现金。
Cash that WeChat Pay or your own system pays, and that of test campaigns, never appears here.: 由微信支付或你的付款系统支付的现金，以及测试活动的现金，不会出现在这里。
Payout runs: 打款批次
Payout run: 打款批次
Run: 批次
Orders in it: 订单数
Of that, paid: 其中已打款
Started by: 发起人
"%d failed": "%d 笔失败"
"%d of blocked players": "%d 笔玩家已封禁"
"%d without a result": "%d 笔待登记"
put back: 已撤回
all recorded: 已全部登记
"blocked: do not pay": 玩家已封禁，请勿打款
No runs yet. Orders in a run can neither expire nor be cancelled.: 还没有批次。批次中的订单不会过期，也不能取消。
No run has started, since nothing of this campaign can be paid now. A colleague may have started one.: 未发起批次：该活动目前没有可打款的订单，可能已有同事发起。
The run has started.: 批次已发起。
"Orders of blocked players that were left out: %d.": 有 %d 笔订单因玩家已封禁而未纳入。
"Orders that wait for another run: %d.": 还有 %d 笔订单等待下一个批次。

# One run.
Run of %s: “%s”的打款批次
"Orders whose players have been blocked since this run began: %d. Do not pay them; a file that you downloaded earlier does not say so.": 批次发起后，有 %d 笔订单的玩家被封禁，请勿打款。此前下载的文件中没有这项提示。
"Failed payments to retry: %d. The next run takes those that you retry. Blocked players’ orders are left as they are.": 有 %d 笔失败的打款可以重试，重试后会纳入下一个批次。已封禁玩家的订单不会被重试。
Show the failed orders: 查看失败的订单
Retry all %d: 重试全部 %d 笔
Show these orders: 查看这些订单
"In this run: %d": 本批次共 %d 笔
"Without a result: %d": 待登记 %d 笔
"Recorded as paid: %d": 已打款 %d 笔
"Recorded as failed: %d": 失败 %d 笔
"Put back: %d": 已撤回 %d 笔
1. Download the file, and pay it at the bank: 1. 下载文件，到银行付款
It holds the orders that have no result yet. You can download it again, but pay it only once.: 文件只含尚未登记结果的订单。可以重复下载，但请只付款一次。
Download as an Excel file: 下载 Excel 文件
Download as a CSV file: 下载 CSV 文件
2. Record what the bank did: 2. 登记银行的处理结果
Mark these orders paid (%d, worth %s)? That cannot be undone.: 将这 %d 笔订单（共 %s）标记为已打款？此操作无法撤销。
All were paid: 全部付款成功
The bank’s reference for the batch: 银行的批次流水号
This is final, so record any failures first. Blocked players’ orders are left as they are.: 标记后不可更改，如有失败请先登记。已封禁玩家的订单不会被标记。
Mark all %d paid: 将 %d 笔全部标记为已打款
Or upload a result for each order: 或上传每笔订单的结果
Started by mistake, or never sent to the bank?: 误发起，或从未提交银行？
Are you sure that none of these orders (%d) was paid? The next run pays them again.: 确定这 %d 笔订单都没有付款？下一个批次会重新为它们打款。
The orders without a result wait again, for at least a day. This run’s file then no longer fits them.: 尚未登记结果的订单将重新等待打款，至少一天内不会过期。本批次的文件随即失效。
Why you put them back (optional): 撤回原因（选填）
Put the orders back: 撤回这些订单
"All with their results, for your records:": 下载全部订单及结果，用于存档：
Player, order or reference: 玩家、订单号或流水号
Reference or reason: 流水号或原因
"Orders marked paid: %d.": 已将 %d 笔订单标记为已打款。
"Orders that wait again: %d. Throw this run’s file away.": 已撤回 %d 笔订单。请删除本批次的文件。
Nothing was changed, since these orders have been dealt with meanwhile. Below is how the run stands now.: 这些订单已被处理，未做任何更改。下面是批次的最新状态。

# Results.
File with the results: 结果文件
The run’s own file, as Excel or CSV. Under status write paid or failed, and give each payment a reference. Rows without a status stay as they are.: 使用批次的 Excel 或 CSV 文件，在“状态”列填写“已打款”或“失败”，并为每笔付款填写“流水号”。未填状态的行保持不变。
Review the results: 核对打款结果
Nothing changes until you have seen what the file will do.: 核对并确认之前，不会做任何更改。
Will be marked paid: 将标记为已打款
Will be marked failed: 将标记为失败
On record already: 此前已登记
Rows without a result: 未填结果的行
Compare these sums with the bank’s. An order that is marked paid stays paid.: 请与银行的金额核对。标记为已打款后不可更改。
Record these results: 登记这些结果
Upload another file instead: 改传其他文件
All results in this file are on record already, so there is nothing to do.: 文件中的结果此前均已登记，无需操作。
Will become: 将变为
Row in the file: 文件中的行号
"Further changes that are not listed: %d.": 另有 %d 笔未列出。
If the file is read wrongly: 如果文件识别有误
"The results are recorded: %d paid, %d failed.": 结果已登记：已打款 %d 笔，失败 %d 笔。

# One order.
The player is blocked. Do not pay this order; cancel it, or wait until they are unblocked.: 玩家已被封禁，请勿为此订单打款。可以取消订单，或等待解封。
The player is blocked. Do not pay this order unless they are unblocked.: 玩家已被封禁，解封前请勿为此订单打款。
The player is blocked. That does not stop your payment system; only a hold does.: 玩家已被封禁。封禁不会阻止你的付款系统打款，只有暂停打款才可以。
It waits for your team to pay it by hand, in the next payout run or on its own.: 等待你的团队手动打款，可纳入下一个批次，也可单独支付。
It is in a payout run, and may be at the bank already. It can neither expire nor be cancelled.: 已纳入打款批次，可能已提交银行。不会过期，也不能取消。
Payouts are on hold, so no payment of it should start. It does not expire meanwhile.: 打款已暂停，不应为此订单发起打款。暂停期间不会过期。
The payment failed, and no money was sent. Nothing happens until it is retried.: 打款失败，款项未付出。重试后才会再次打款。
The money was not paid out in time. A retry gives it the whole time again. It counts as owed until it is paid or cancelled.: 款项未在期限内付出。重试后将重新计算期限。打款或取消之前，仍计入尚待支付。
Only to record money that was sent already. This is final.: 仅用于登记已经付出的款项，标记后不可更改。
Are you sure that no money was sent? After a retry, the order is paid again.: 确定款项没有付出？重试后会再次为此订单打款。
The player is blocked. Retry all the same?: 玩家已被封禁，仍要重试吗？
It then waits for the next payout run.: 重试后将等待下一个打款批次。
Open its run: 查看所在批次
Open its last run: 查看上一次所在的批次
Waiting to be paid again: 重新等待打款

# The audit log.
Started a payout run: 发起了打款批次
Confirmed a payout run as paid: 确认批次已打款
Undid a payout run: 撤回了打款批次
Retried the failed orders of a payout run: 重试了批次中失败的订单
"Retried the failed orders of the payout run {run}[ of {campaign}][: {orders} orders, {amount}]": "重试了[ {campaign} 的]打款批次 {run} 中失败的订单[：{orders} 笔，共 {amount}]"
Imported the results of payments: 导入了打款结果
retried since: 之后已重试
