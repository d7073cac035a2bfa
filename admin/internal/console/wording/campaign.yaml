# The text of a file.
not_text:
  zh: 文件不是纯文本，请把活动另存为 YAML 或 JSON。
unreadable:
  zh: 无法按文本读取此文件。请把活动另存为 UTF-8 编码的 YAML 或 JSON，再重新上传。
doubtful_text:
  zh: 文件中的部分文字可能读取有误，请检查各项名称。如有乱码，请另存为 UTF-8 后重新上传。
not_utf8:
  zh: 这不是 UTF-8 文本。请把文件另存为 UTF-8，并去掉控制字符。
empty_file:
  zh: 文件是空的。活动需要 id、name、time_zone、start、end、prizes 和 tasks。
file_too_large:
  zh: 文件超过了 {1} MiB，请拆分成多个活动。
too_many_marks:
  zh: 文件中的标点超过了 {1} 个，请拆分成多个活动。
too_large_in_full:
  zh: 完整展开后，{1}
malformed:
  zh: 这不是有效的 YAML 或 JSON，请检查括号、引号和缩进。
syntax:
  zh: 这不是有效的 YAML 或 JSON。请检查括号和缩进，并给含标点的文本加上引号。
mixed_indent:
  zh: 这一行用制表符缩进，其他行却用空格，无法确定层级。请只用空格缩进。
tab_in_value:
  zh: 值中含有制表符。请删除，或给文本加上引号。
empty_dash:
  zh: 这个短横线后面没有内容。请删除，或缩进它的值。
second_document:
  zh: 从这里开始是第二个文档。每个活动请单独使用一个文件。
too_deep:
  zh: 嵌套超过了 {1} 层，请减少层级。
too_many_keys:
  zh: 一组键值中的键超过了 {1} 个，请减少一些。
too_many_empty:
  zh: 空值超过了 {1} 个，请删除它们。
long_key:
  zh: 键名超过了 {1} 字节，请缩短。
key_not_text:
  zh: 键名的位置上是列表或一组键值，请加上引号。
key_like_merge:
  zh: 键名以 << 结尾，请加上引号。
repeated_key:
  zh: 键 {1} 已在第 {2} 行出现，请删除其中一个。
merge_not_map:
  zh: "<< 只能合并一组键值。请引用这样的锚点，如 <<: *defaults。"
unknown_anchor:
  zh: 此处之前没有完整的锚点 {1}。请先用 & 标记该值，或给这段文本加上引号。
too_many_aliases:
  zh: 别名重复的内容超过了 {1} MiB，请减少别名。
unknown_tag:
  zh: 这里不支持标签 {1}。请删除，或给文本加上引号。
not_json_number:
  zh: JSON 不支持 {1}。请填写数字，或加上引号。
more_problems:
  zh: 还有 {1} 个问题。

# Keys, lists and maps.
missing:
  en: This is needed.
  zh: 此项必填。
no_prizes:
  en: Add at least one prize.
  zh: 请至少添加一个奖品。
no_tasks:
  en: Add at least one task.
  zh: 请至少添加一个任务。
unknown_key:
  zh: 无法识别键 {1}。这里可用的键有 {2}。
misspelt_key:
  zh: 无法识别键 {1}，也许应写作 {2}。
comma_in_value:
  zh: 无法识别键 {1}。在 { 和 } 之间，逗号表示一个值到此结束。数字请写成 1500 或 0.5，其他含逗号的文本请加上引号。
other_kind:
  zh: 此项只适用于类型为 {1} 的奖品，而 {2} 的类型是 {3}，请删除。
no_value:
  zh: 此项没有值，请填写或删除。
not_scalar:
  zh: 此项只能填一个值，不能是列表或一组键值。如果是文本，请加上引号。
not_list:
  zh: 此项应为列表。请写成 [a, b]，或每项一行、以“- ”开头。
not_map:
  en: "Write one key: value on each line, or a JSON object."
  zh: "请每行填写一组 key: value，或填写 JSON 对象。"
not_object:
  zh: "此项应为一组键值，请按 key: value 的格式填写。可用的键有 {1}。"
empty_item:
  zh: 此项是空的，请填写或删除。
empty_list:
  zh: 列表是空的，{1}。
add_prize:
  zh: 请添加奖品
add_task:
  zh: 请添加任务
add_drop:
  zh: 请添加要投放的奖品
add_district:
  zh: 请填写区域，或删除此项以使用整个点位集
listed_twice:
  zh: "{1} 重复出现，请删除一个。"

# Single values.
not_id:
  en: Use 1 to 64 letters, digits, _ and -, without spaces.
  zh: 请使用 1 至 64 个英文字母、数字、_ 或 -，不含空格。
not_district_id:
  zh: "{1} 不是有效的区域 ID。请填写其边界的 ID，长度为 1 至 {2} 字节。"
blank_name:
  zh: 名称是空白的，请填写展示给玩家的名称。
long_name:
  zh: 名称超过了 {1} 个字符。请缩短，较长的文字可放在“传给应用的数据”中。
control_in_name:
  zh: "{1} 含有换行或控制字符，请写在一行内。"
not_colour:
  en: "{1} is not a colour. Write one such as #c8272d."
  zh: "{1} 不是颜色，请写成 #c8272d 这样的形式。"
colour_as_comment:
  zh: '没有值，因为 # 之后的内容是注释。请给颜色加上引号，例如 "#c8272d"。'
long_prose:
  zh: 文字超过了 {1} 个字符。请缩短，其余内容可以给出链接。
control_in_prose:
  zh: 含有控制字符，请以纯文本重新输入。
not_link:
  en: Write an address that begins with https://.
  zh: 请填写以 https:// 开头的网址。
long_link:
  zh: 网址超过了 {1} 字节。请先把图片放到网上，再填写它的网址。
unknown_word:
  zh: 无法识别 {1}，请填写 {2}。
or:
  zh: "{1} 或 {2}"
not_zone:
  en: Choose a time zone from the list, such as Asia/Shanghai.
  zh: 请从列表中选择时区，如 Asia/Shanghai。
local_zone:
  zh: "{1} 会因服务器而异。请从列表中选择时区，如 Asia/Shanghai。"
not_time:
  en: Write a date and a time, such as 2027-02-01 09:30.
  zh: 请填写日期和时间，如 2027-02-01 09:30。
far_year:
  zh: "{1} 太遥远了，年份应在 {2} 至 {3} 之间。"
not_duration:
  en: Write a length of time, such as 10s, 5m, 2h or 7d.
  zh: 请用数字加单位填写时长，如 10秒、5分钟、2小时 或 7天。
not_round:
  en: "{1} is not a round. Write two times, such as 11:00-12:30."
  zh: "{1} 不是有效的场次。请填写起止时间，如 11:00-12:30。"
round_with_seconds:
  zh: "{1} 含有秒数，请只写到分钟。持续到 23:59:59 的场次可写作 18:00-24:00。"
round_at_24:
  zh: "{1} 从 24:00 开始，但 24:00 只能作为结束时间。请改为从 00:00 开始。"
not_count:
  en: Write a whole number from {2} to {3}.
  zh: 请用阿拉伯数字填写 {2} 至 {3} 之间的整数。
zero_quota:
  en: Write 1 or more, or leave it empty for no limit.
  zh: 请填写 1 或以上；留空表示不限。
not_measure:
  en: Write a number from {3} to {4}.
  zh: 请填写 {3} 至 {4} 之间的数字。
not_rate:
  en: Write a count for each second, minute or hour, such as 2/s, 30/m or 100/h.
  zh: 请填写每秒、每分钟或每小时的数量，如 2/秒、30/分钟 或 100/小时。
not_pace:
  en: "{1}"
  zh: "{1}"
not_chance:
  en: Write a percentage from 0% to 100%, such as 5%.
  zh: 请填写 0% 至 100% 之间的百分比，如 5%。
chance_too_fine:
  zh: "{1} 的小数位数太多，请四舍五入。"
not_currency:
  zh: "{1} 不是有效的币种。请填写“人民币”“美元”这样的名称，或 CNY、USD 这样的代码。"
not_amount:
  zh: "{1} 不是有效的金额。请以 {2} 为单位填写数字，如 {3}。"
amount_too_fine:
  zh: "{1} 超出了 {2} 可支付的精度，请保留 {3} 位小数。"
amount_too_large:
  zh: "{1} 太大了，不能超过 {2}。"
ambiguous:
  zh: "{1} 有歧义，{2}。"
ambiguous_number:
  zh: 在不同国家可能表示 {1} 或 {2}。请不要使用千位分隔符，小数点请用“.”
ambiguous_date:
  zh: 请按年-月-日写成 {1} 或 {3}

# Rules across keys.
id_taken:
  en: The ID {1} is taken. Choose another.
  zh: ID {1} 已被使用，请换一个。
end_before_start:
  en: This must be after the start.
  zh: 必须晚于开始时间。
empty_day:
  en: This is the moment at which the first day begins. Write {2} 24:00 to include that day.
  zh: 这是第一天刚开始的时刻。要包含这一天，请填写 {2} 24:00。
task_on_day_left_out:
  en: The campaign ends as this day begins. To include the day, write {1} 24:00 as the campaign's end.
  zh: 活动在这一天刚开始时就已结束。要包含这一天，请把活动的结束时间写作 {1} 24:00。
day_left_out:
  en: A date alone means 00:00, so {1} is left out. Write {2} 24:00 to include that day, or {2} 00:00 if that is meant.
  zh: 只写日期表示当天 00:00，因此不含 {2} 这一天。要包含这一天，请填写 {2} 24:00；如果确实不含，请填写 {2} 00:00。
end_is_date:
  en: "The end has no time of day. {1}"
  zh: 结束时间没有写钟点。{1}
expiry_is_date:
  en: "“Valid until” of {1} has no time of day. {2}"
  zh: "{1} 的有效期没有写钟点。{2}"
zone_sign:
  en: The time zone {1} runs at UTC{2}, since in such names the sign is the other way round. Choose the zone of a city, such as Asia/Shanghai for UTC+08:00.
  zh: 时区 {1} 实际是 UTC{2}，这类名称中的正负号与通常的写法相反。请选择城市的时区，如 UTC+08:00 选 Asia/Shanghai。
zone_fixed:
  en: The time zone {1} runs at UTC{2} all year, unlike the clocks of {3}. Choose that if you mean those.
  zh: 时区 {1} 全年都是 UTC{2}，与 {3} 的时间不同。如果指的是后者，请改选它。
expires_before_start:
  en: This must be after the campaign's start, {1}.
  zh: 必须晚于活动的开始时间 {1}。
rounds_overlap:
  en: "{1} overlaps {2}."
  zh: "{1} 与 {2} 重叠。"
too_many_rounds:
  zh: 活动期间的场次超过了 {1} 场。请减少场次，或提前结束。
never_open:
  zh: 活动的起止时间内没有任何场次，活动永远不会开放。请调整场次或日期。
on_no_day:
  en: No round between the start and the end begins on these days.
  zh: 活动的起止时间内，没有在这些日子开始的场次。
task_after_campaign:
  en: This must be before the campaign's end, {1}.
  zh: 必须早于活动的结束时间 {1}。
task_before_campaign:
  en: This must be after the campaign's start, {1}.
  zh: 必须晚于活动的开始时间 {1}。
task_never_open:
  en: No round of the campaign falls between the task's start and its end.
  zh: 任务的起止时间内没有任何场次。
unknown_merchant:
  en: The merchant {1} is not in this draft. Choose another.
  zh: 草稿中没有商户 {1}，请另选一个。
unknown_prize:
  en: The prize {1} is not in this draft. Choose another.
  zh: 草稿中没有奖品 {1}，请另选一个。
min_zero:
  en: Write at least {1}.
  zh: 不能小于 {1}。
max_below_min:
  en: Write at least {1}.
  zh: 不能小于 {1}。
wechat_currency:
  zh: 微信支付只能支付 {1}，不能支付 {2}。请选择人工付款或自有系统付款。
wechat_min:
  en: WeChat Pay transfers no less than {1}.
  zh: 微信支付单笔转账不能低于 {1}。
wechat_real_name:
  zh: 金额达到这个数目时，微信支付要求提供中奖者的真实姓名。请填写不超过 {1} 的金额，或换一种付款方式。
prize_twice:
  en: This prize is already in the task.
  zh: 任务中已有这个奖品。
second_fallback:
  en: A task can have only one consolation prize.
  zh: 每个任务只能有一个保底奖品。
fallback_with_chance:
  zh: 保底奖品占用其他奖品剩余的概率。请删除 chance 或 fallback。
chances_over_one:
  en: The chances add up to more than 100%.
  zh: 各奖品的概率之和超过了 100%。
budget_too_small:
  en: Too little for {2} wins of at least {3}. Raise the budget to {4} in all, or lower the stock to {5}.
  zh: 不够发 {2} 份（每份至少 {3}）。请把总预算提高到 {4}，或把库存减到 {5}。
budget_too_large:
  en: Too much for {2} wins of at most {3}. Lower the budget to {4} in all, or raise the stock to {5}.
  zh: "{2} 份（每份至多 {3}）发不完。请把总预算降到 {4}，或把库存加到 {5}。"
drop_too_large:
  zh: 库存乘以最大金额超过了 {1}，请降低其中一项。
too_many_pools:
  zh: 加上这个任务后，活动的独立库存超过了 {1} 份。请减少奖品、区域或场次，或少勾选一项“独立库存”。
total_stock:
  zh: 加上这个任务后，总库存超过了 {1}，请降低库存。
total_budget:
  zh: 加上这个任务后，总预算超过了 {1}，请降低预算。

# Checks against the imported places, and warnings.
unknown_set:
  en: The set {1} has not been uploaded. Choose another, or upload it under Places.
  zh: 点位集 {1} 尚未上传。请另选一个，或到“点位”中上传。
unknown_district:
  en: The district {1} is not known. Untick it, or upload its boundary under Places.
  zh: 区域 {1} 不存在。请取消勾选，或到“点位”中上传其边界。
no_districts:
  en: No place of this set lies in a district. Upload boundaries under Places, or untick “Each district”.
  zh: 该点位集的点位都不在任何区域内。请到“点位”中上传边界，或取消勾选“每个区域”。
empty_set:
  zh: 点位集 {1} 中没有点位，无人能中奖。请先上传点位。
empty_district:
  en: The set has no place in district {2}, so nothing can be won there.
  zh: 点位集在区域 {2} 内没有点位，那里无法中奖。
district_covered:
  en: Every place in district {1} lies in a smaller ticked district too, so nobody wins its own stock.
  zh: 区域 {1} 内的点位都同时位于更小的已选区域内，因此没有人能抽中它自己的库存。
outside_pools:
  en: "{1} of the {2} places lie outside the districts that have stock and are left out. To give theirs stock, edit the campaign and tick that in the review."
  zh: "{2} 个点位中有 {1} 个不在有库存的区域内，不会参与。要给它们所在的区域分配库存，请编辑活动，并在“审核发布”中勾选。"
outside_districts:
  en: "{1} of the {2} places lie outside the task's districts and are left out."
  zh: "{2} 个点位中有 {1} 个不在任务所选区域内，不会参与。"
outside_all_tasks:
  en: "{1} of the {2} places lie outside the districts of all {4} tasks that share this set, and are left out."
  zh: "共有 {4} 个任务使用这个点位集，{2} 个点位中有 {1} 个不在其中任何一个任务所选的区域内，不会参与。"
in_no_district:
  en: "{1} of the {2} places lie in no district and are left out."
  zh: "{2} 个点位中有 {1} 个不属于任何区域，不会参与。"
task_outside:
  en: The task's dates reach outside the campaign. It is open only inside it.
  zh: 任务时间超出了活动时间，仅在活动期间开放。
zero_chance:
  en: "{1} has stock but no chance, so nobody wins it."
  zh: "{1} 有库存但概率为 0，无人能抽中。"
costs_for_nothing:
  en: This task costs items, but nothing can be won in it. Give a prize both a chance and stock.
  zh: 这个任务会消耗道具，却抽不中任何奖品。请至少给一个奖品同时设置概率和库存。
expires_early:
  en: "{1} expires at {2}, before the task ends."
  zh: "{1} 将于 {2} 过期，早于任务结束时间。"
wechat_usual_max:
  en: "{1} can be more than the {2} that WeChat Pay transfers by default. Lower its maximum, or have the limit raised."
  zh: "{1} 的金额可能超过微信支付默认的单笔限额 {2}。请降低最高金额，或申请提高限额。"

# Who may play, when, and how they claim.
not_claim:
  zh: "{1} 不是有效的领取方式，请填写 near、scan、[near, scan]、anywhere 或 grant。"
other_claim:
  en: This has no use with the way in which the task is claimed. Leave it empty.
  zh: 在当前的领取方式下此项无效，请留空。
per_without_points:
  en: This task has no places, so only “Each round” can be ticked.
  zh: 这个任务没有点位，只能勾选“每个场次”。
not_group:
  zh: "{1} 不是有效的人群名称。请填写玩家令牌 groups 中的名称，长度为 1 至 {2} 字节。"
add_group:
  zh: 请填写人群，或删除此项以允许所有人参与
announce_after_end:
  en: This must be before the end, or nobody would see the campaign.
  zh: 必须早于结束时间，否则没有人能看到活动。
announce_late:
  en: The campaign is shown only after its start, so nobody can see or play it until {1}.
  zh: 公开时间晚于开始时间，在 {1} 之前没有人能看到或参与活动。
not_weekday:
  zh: "{1} 不是有效的星期。请逐个填写 mon、tue、wed、thu、fri、sat 或 sun。"
add_day:
  zh: 请填写星期，或删除此项以表示每天
days_without_rounds:
  en: Days need daily rounds. Under Basics, write 00:00-24:00 for whole days.
  zh: 按星期开放需要设置每日场次。如需全天开放，请在“基本信息”中填写 00:00-24:00。
task_on_no_day:
  en: No round of this task begins on these days.
  zh: 这个任务没有在这些日子开始的场次。

# Items, steps, and pools for each place.
not_counts:
  en: "Write one ID: number on each line."
  zh: "请每行填写一组“ID: 数量”。"
not_item:
  en: The prize {1} is no item, and players can hold only items.
  zh: 奖品 {1} 不是道具，玩家只能持有道具。
unaffordable:
  en: Nobody can ever afford this task. It needs {1} of {2}, and a player can win at most {3}.
  zh: 没有人能凑齐这个任务所需的道具：需要 {1} 个 {2}，而每名玩家最多只能获得 {3} 个。
off_step:
  en: Write a multiple of {2}, such as {3} or {4}.
  zh: 请填写 {2} 的整数倍，如 {3} 或 {4}。
per_both:
  en: Tick either “Each district” or “Each place”, not both.
  zh: “每个区域”和“每个点位”只能勾选其一。
points_without_districts:
  en: To go by the number of places, tick “Each district”.
  zh: 要按点位数加权，请勾选“每个区域”。
weights_without_areas:
  en: Weights need “Each district” or “Each place” to be ticked.
  zh: 使用权重前，请勾选“每个区域”或“每个点位”。
unknown_area:
  en: The task has no stock for {1}. Write the ID of one of its districts or places.
  zh: 这个任务没有 {1} 的库存，请填写其区域或点位的 ID。
no_places:
  en: The set {1} has no place for this task. Upload some, or untick “Each place”.
  zh: 点位集 {1} 中没有适用于这个任务的点位。请先上传，或取消勾选“每个点位”。
too_many_places:
  en: More than {1} places would have stock of their own. Choose a smaller set, or tick “Each district” instead.
  zh: 拥有独立库存的点位超过了 {1} 个。请选择更小的点位集，或改为勾选“每个区域”。
places_too_long:
  zh: 拥有独立库存的点位，其 ID 合计超过了 {1} MiB。请减少这类任务，或缩短 ID。
places_without_pools:
  en: The set {1} has new places, which have no stock and are left out. To give them stock, edit the campaign and tick that in the review.
  zh: 点位集 {1} 中有新的点位，它们没有库存，不会参与。要给它们分配库存，请编辑活动，并在“审核发布”中勾选。
