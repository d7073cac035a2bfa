package services

import (
	"strings"

	"github.com/redrain/redrain/admin/internal/rest"
)

// schemaNames holds the names of the API's schemas that are not those of their
// Go types. Generators name classes by them, so a released one never changes.
var schemaNames = map[string]string{
	// These keep their released names.
	"campaigns.Difference":        "Change",
	"campaigns.DraftConfirmation": "DraftApproval",
	"codes.Report":                "CodeReport",

	// These share a name with another, or say too little without their package.
	"campaigns.RequestPage":   "ApprovalRequestPage",
	"campaigns.RequestReview": "ApprovalReview",
	"config.Problem":          "FileProblem",
	"history.Timeline":        "CampaignTimeline",
	"history.TopUp":           "AppliedTopUp",
	"history.Version":         "CampaignVersion",
	"merchants.Merchant":      "ListedMerchant",
	"places.Parents":          "DistrictParents",
	"poi.Crowd":               "PointCluster",
	"report.Expiring":         "ExpiringCash",
	"results.Figures":         "ResultFigures",
	"simulation.Refusal":      "SimulatedRefusal",
	"simulation.Step":         "SimulatedStep",
	"sqldb.MemberState":       "DatabaseMember",
	"store.Reading":           "FileSettings",
	"support.Draw":            "DrawResult",
}

// enums lists the API's kinds and statuses, each with the types and fields that hold it.
// A test in package apptest compares them with the code. The routes declare the codes of errors.
var enums = []rest.Enum{
	enum("Role", "owner operator viewer clerk payer granter drafter finance", "action.Role"),
	enum("Via", "command api console", "action.Via"),
	enum("AuditOutcome", "done error unknown", "audit.AuditEntry.outcome history.CampaignEvent.outcome"),

	enum("PrizeKind", "cash coupon item", "config.Kind support.Award.kind support.Order.kind support.OrderFilter.kind"),
	enum("ApprovalKind", "edit top_up rollback", "campaigns.ApprovalRequest.kind"),
	enum("ApprovalStatus", "waiting approved rejected withdrawn outdated", "campaigns.RequestStatus"),
	enum("CampaignEventKind", "version top_up rollback pause resume archive unarchive", "history.CampaignEvent.kind"),
	enum("DrawOutcome", "won missed", "support.Draw.result"),
	enum("DrawRefusal",
		`key_reused not_found blocked not_eligible not_live wrong_code inaccurate too_far too_fast already_tried missing_items limit_reached
			cooling_down sold_out held_back`,
		"simulation.Refusal.code players.WinCount.closed"),

	enum("OrderStatus",
		"won paying paid redeemed failed expired cancelled",
		`support.Award.status support.Coupon.status support.Order.status support.StatusTotal.status support.OrderFilter.status
			support.AwardsRequest.status payouts.PaymentChange.status`),
	enum("OrderStage",
		`in_stack coupon_ready redeemed coupon_expired test_cash awaits_manual in_run awaits_webhook awaits_collect held blocked undelivered
			with_payer awaits_confirm transferring stalled over_quota parked cancelling in_doubt paid paid_late paid_twice failed cash_expired
			cancelled`,
		"support.OrderProgress.stage"),
	enum("OrderAction", "paid failed retry acknowledge cancel vouch", "support.OrderProgress.actions"),
	enum("CouponAction", "redeem undo", "support.CouponRecord.action"),
	enum("Payout", "manual webhook wechat none", "support.Award.payout support.Order.payout"),
	enum("RunOrderStatus", "paying paid failed undone", "payouts.RunOrder.status"),
	enum("HoldCause", "account_empty merchant_refused", "payouts.Hold.cause"),
	enum("BillState",
		"ACCEPTED PROCESSING WAIT_USER_CONFIRM TRANSFERING CANCELING SUCCESS FAIL CANCELLED UNKNOWN VOID", //nolint:misspell // WeChat's spelling
		"support.Bill.state"),
	enum("BillFlag", "stalled over_quota paid_late paid_twice", "support.Bill.flag support.OrderFilter.flag"),
	enum("EventType",
		`award.won award.paid award.failed award.expired award.cancelled award.retried award.redeemed award.unredeemed award.paying
			award.reopened`,
		"support.Event.type"),
	enum("DeliveryState", "pending delivered gave_up unsent", "support.Event.delivery payouts.WebhookFilter.delivery"),

	enum("Datum",
		"wgs84 gcj02 bd09",
		"geo.Datum places.PointEdit.datum places.positionQuery.datum places.setExport.datum store.Reading.datum uploads.UploadSettings.datum"),
	enum("UploadKind", "pois districts codes rain", "uploads.Upload.kind"),
	enum("UploadedFileKind", "pois districts codes", "uploads.NewUpload.kind"),
	enum("ImportFormat", "csv xlsx json kml kmz gpx generated", "importer.ImportReport.format"),
	enum("BadRowUnit", "line feature", "importer.BadRow.unit"),
	enum("UploadStage", "checking refused ready importing cancelling done cancelled failed", "uploads.Upload.stage"),
	enum("CoordinateOrder", "lat,lng lng,lat", "uploads.UploadSettings.order store.Reading.order"),
	enum("TileDatum", "wgs84 gcj02", "maptiles.TileChoice.datum"),
	enum("AreaKind", "poi district", "results.Selection.by status.Shortage.per simulation.RunOut.per"),
	enum("TileSource", "default none openstreetmap custom", "maptiles.TileChoice.source"),

	enum("CampaignState", "upcoming live between_rounds ended", "status.Dashboard.state"),
	enum("Obstacle", "draws_refused not_ready ledger_away overloaded sold_out tasks_paused no_places tasks_closed", "status.Obstacle"),
	enum("ShortageCause", "stock codes expired", "status.Shortage.cause"),
	enum("Severity", "critical warning notice ok", "status.Severity"),
	enum("FindingCode",
		`bills_over_quota bills_paid_late bills_paid_twice bills_parked bills_stalled budget_nearly_spent build_failing campaign_paused
			cash_expiring certificate_expiring counts_stale damaged_campaign damaged_row database_member_down database_member_limited
			database_members_differ database_read_only draws_failing endpoint_behind endpoint_failing endpoint_missing endpoint_off
			events_given_up ledger_unread no_node node_silent node_starting orders_in_doubt overload_fixed overload_forced overloaded
			payout_stuck payouts_held places_paused still_counting wechat_stopped`,
		"status.Finding.code"),
	enum("OverloadChoice", "auto normal slow-refresh older-counts shed", "status.OverloadStep.step"),
	enum("OverloadLevel", "normal slow-refresh older-counts shed", "status.NodeReport.overload_step"),
	enum("OverloadSource", "load operator flag", "status.NodeReport.overload_by"),
	enum("DatabaseMemberState", "healthy catching_up read_only down", "sqldb.MemberState.state"),
}

func enum(name, values, of string) rest.Enum {
	return rest.Enum{Name: name, Values: strings.Fields(values), Of: strings.Fields(of)}
}
