package poifile

// role is what a column is for.
type role int

const (
	roleID role = iota
	roleName
	roleLat
	roleLng
	roleDistrict
	roles
)

// String returns the word for a role in --columns.
func (r role) String() string { return [roles]string{"id", "name", "lat", "lng", "district"}[r] }

// aliases lists the headers that mean a role, in ranks of words. The first rank
// that matches wins, and two matches within it are ambiguous. Words are compared
// after table.Normalize, so case, accents and punctuation need no variants.
func (r role) aliases() []string {
	return [roles][]string{
		roleID: {
			"id",
			"poi_id store_id shop_id stop_id 门店编号 門店編號 门店编码 门店id 店铺编号 店铺id filial_id filialnummer filial_nr",
			"station_id place_id location_id site_id branch_id store_number store_no store_code eva_nr standort_id",
			"uid uuid osm_id identifier 编号 編號",
			"nr nummer kennung 编码 編碼",
		},
		roleName: {
			"name",
			"poi_name store_name shop_name stop_name 门店名称 門店名稱 店铺名称 店名 filialname",
			"名称 名稱 bezeichnung station_name place_name location_name site_name branch_name",
			"title label titel 名字 站名",
			"station store shop filiale haltestelle 门店 門店",
		},
		roleLat: {
			"lat latitude stop_lat poi_lat store_lat location.lat geo_lat breite breitengrad geo_breite geographische_breite geografische_breite 纬度 緯度",
			"y",
		},
		roleLng: {
			"lng lon long longitude stop_lon poi_lng poi_lon store_lng store_lon location.lng location.lon geo_lng geo_lon " +
				"länge laenge längengrad laengengrad geo_länge geo_laenge geographische_länge geografische_länge 经度 經度",
			"x",
		},
		roleDistrict: {
			"district_id district_code",
			"adcode 行政区划代码 行政區劃代碼 区划代码 区县代码 gemeindeschlüssel gemeindeschluessel ags",
			"district",
			"bezirk 区县 區縣 行政区 行政區",
		},
	}[r]
}
