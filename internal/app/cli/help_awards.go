package cli

const (
	exampleCode  = "7K3M-Q9XD-2HVB"
	exampleOrder = "01M0ZK3V80G5T2W9QH4N6XBC7D"
)

func (*couponShowCommand) Help() string { return examples("coupon show " + exampleCode) }

func (*couponRedeemCommand) Help() string {
	return examples("coupon redeem " + exampleCode + " --merchant cafe --by till-1")
}

func (*couponUndoCommand) Help() string {
	return examples("coupon undo " + exampleCode + ` --note "scanned by mistake"`)
}

func (*ordersListCommand) Help() string {
	return examples("orders list --campaign spring --status failed", "orders list --user ann --json", "orders list --flag paid_twice")
}

func (*ordersShowCommand) Help() string  { return examples("orders show " + exampleOrder) }
func (*ordersRetryCommand) Help() string { return examples("orders retry " + exampleOrder) }

func (*ordersPaidCommand) Help() string {
	return examples("orders paid " + exampleOrder + " --reference transfer-8812")
}

func (*ordersFailCommand) Help() string {
	return examples("orders fail " + exampleOrder + ` --reason "account closed"`)
}

func (*ordersCancelCommand) Help() string {
	return examples("orders cancel " + exampleOrder + ` --reason "made-up position"`)
}

func (*payoutsHoldCommand) Help() string {
	return examples("payouts hold", `payouts hold --campaign spring --reason "checking for fraud"`)
}

func (*payoutsReleaseCommand) Help() string {
	return examples("payouts release", "payouts release --campaign spring")
}

func (*payoutsStatusCommand) Help() string  { return examples("payouts status") }
func (*webhooksStatusCommand) Help() string { return examples("webhooks status") }

func (*webhooksListCommand) Help() string {
	return examples("webhooks list", "webhooks list --delivery pending --endpoint default")
}

func (*webhooksReplayCommand) Help() string { return examples("webhooks replay --endpoint default") }

func (*webhooksEnableCommand) Help() string {
	return examples("webhooks enable", "webhooks enable cafe")
}

func (*reportCommand) Help() string { return examples("report spring", "report spring --json") }
func (*verifyCommand) Help() string { return examples("verify --data /srv/redrain") }

func (*exportAwardsCommand) Help() string {
	return examples("export awards --campaign spring --output awards.xlsx")
}

func (*ordersVouchCommand) Help() string {
	return "It is for an order that WeChat Pay cannot be asked about. One that is wrongly called unpaid can be paid twice.\n\n" +
		examples("orders vouch "+exampleOrder+" --unpaid", "orders vouch "+exampleOrder+" --bill "+exampleOrder+"1 --transfer 1330000071100999991")
}

func (*ordersAcknowledgeCommand) Help() string {
	return examples("orders acknowledge " + exampleOrder + ` --reason "the winner has sent the second payment back"`)
}
