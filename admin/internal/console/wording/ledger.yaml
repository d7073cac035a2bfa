not_found:
  en: There is no such order, coupon or campaign. Check the address.
  zh: 没有这笔订单、这张优惠券或这个活动，请检查地址。
wrong_state:
  en: The order has changed meanwhile, or does not allow this. Nothing was done; below is how it stands now.
  zh: 订单状态已变化，或不允许此操作。未做任何更改，下面是订单的最新状态。
already_paid:
  en: This order was marked paid already, under another reference. Check that the player was not paid twice.
  zh: 这笔订单已用另一个流水号标记为已打款，请核实是否重复打款。
already_redeemed:
  en: "Not redeemed now: this coupon had been used already."
  zh: 本次未核销：优惠券此前已被使用。
not_redeemable:
  en: "Not redeemed: this coupon has expired or was cancelled."
  zh: 未核销：优惠券已过期或已作废。
not_redeemed:
  en: This coupon is not redeemed, so there is nothing to undo.
  zh: 优惠券尚未核销，无需撤销。
no_store:
  zh: 这张优惠券仅限点位集 {1} 中的门店核销，而本收银台未填写门店。
wrong_store:
  zh: 这张优惠券仅限点位集 {1} 中的门店核销，而本收银台位于 {2}。
bad_remark:
  zh: 记录中必须写明操作人，且操作人与备注合计须少于 1,000 字节。
other_bill:
  en: The bill {1} cannot have paid this order; the first that can is {2}. Copy both numbers of this order’s paid bill from the statement.
  zh: 单号 {1} 不可能是本订单的付款，本订单最早可能的单号是 {2}。请从账单中复制本订单已支付转账的两个单号。
no_points:
  zh: 任务 {1} 没有点位，请暂停整个任务。
no_codes:
  en: The task {1} has no posters. Let it be claimed by scanning, and publish first.
  zh: 任务 {1} 没有海报。请先把领取方式设为扫码，并发布活动。
bad_poi:
  zh: 点位 ID 应为 1 至 128 字节的文本。
erased_already:
  zh: 此 ID 代表的玩家数据已经删除。
