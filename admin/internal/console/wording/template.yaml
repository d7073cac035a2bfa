unknown:
  zh: "没有模板 {1}。"
not_asked:
  zh: "此模板不需要这一项。"
not_line:
  en: "Write one line of at most {1} characters."
  zh: "请填写一行文字，最多 {1} 个字符。"
not_count:
  en: "Write a whole number from 1 to {1}."
  zh: "请填写 1 至 {1} 的整数。"
not_zone:
  en: "Write the name of a time zone, such as Europe/Berlin."
  zh: "请填写时区名称，例如 Asia/Shanghai。"
not_day:
  en: "Write a date such as 2027-05-01."
  zh: "请填写日期，例如 2027-05-01。"
day_order:
  en: "Choose the first day or a later one, within ten years."
  zh: "不能早于第一天，且须在十年之内。"
day_past:
  en: "This day has passed. Choose today or a later one."
  zh: "这一天已经过去，请选择今天或以后的日期。"
no_places:
  en: "Choose a set that has places. If there is none, add them first."
  zh: "请选择一个有点位的点位集；如果还没有，请先添加。"
too_few_places:
  en: "Write at most {1}, since each place gives one stamp."
  zh: "最多为 {1}，因为每个点位只发一枚印章。"
too_little_cash:
  en: "One packet in each district and round takes at least {1} {2}. Raise the sum, or take fewer days."
  zh: "至少需要 {1} {2}，才能让每个区域每场都有一个现金红包。请提高金额，或减少天数。"
cash_missing:
  zh: 填写了单个红包金额时，必须填写现金总额；不发现金请将两项都留空。
