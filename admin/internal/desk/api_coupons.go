package desk

func couponRoutes() []route {
	return []route{
		// A code goes in the body, since it may hold any text and should stay out of proxies' logs.
		newRoute("POST /coupons/lookup", checkCoupons, "Look a code up, and change nothing", (*Desk).Coupon),
		newRoute("POST /coupons/redeem", redeemCoupons, "Use a coupon, once", (*Desk).Redeem, "already_redeemed", "not_redeemable"),
		newRoute("POST /coupons/undo", operate, "Take a redemption back", (*Desk).Unredeem, "not_redeemed"),
	}
}
