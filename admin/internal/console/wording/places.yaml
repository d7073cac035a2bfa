# Parts of other messages
count:
  zh: "{1}"
control_character:
  zh: 含有控制字符，请删除。
too_long:
  zh: 有 {1} 字节，请缩短到 {2} 字节以内。
role_id:
  en: ID
  zh: 点位编号
role_name:
  zh: 名称
role_lat:
  en: latitude
  zh: 纬度
role_lng:
  en: longitude
  zh: 经度
role_point:
  en: pair of coordinates
  zh: 经纬度
role_district:
  en: district ID
  zh: 区域编号
role_datum:
  en: coordinate system
  zh: 坐标系

# Coordinates and other cells. Each follows the value that it is about.
in_column:
  en: "{1}: {2}"
  zh: "{1}：{2}"
bad_cell:
  en: "{1} {2}"
  zh: "{1} {2}"
not_a_number:
  zh: 不是数字。请填写十进制度数，例如 31.2304。
letter_o:
  zh: 含有字母 O，它在德语中表示东，在法语和西班牙语中表示西。请改写为 E 或 W。
bad_minutes:
  zh: 的分或秒不正确。分和秒须在 0 至 60 之间（不含 60），且只有最后一部分可以带小数。
two_signs:
  zh: 既有负号，又有表示北纬或东经的字母。请只保留正确的一个。
not_a_pair:
  zh: 不是一对坐标。请以度为单位填写两个数，例如 31.2304, 121.4737。
same_axis:
  zh: 与另一个坐标的方向字母属于同一个轴。一个应为 N 或 S，另一个应为 E 或 W。
not_a_point:
  en: is a {1} and not one point; put its centre in its place, or upload it under “Upload boundaries”.
  zh: 的类型是 {1}，不是单个点。请改填它的中心点；如果这是区域边界，请使用“上传边界”。
empty_coordinate:
  zh: 是空的。请填写坐标，或删除这一行。
unordered_pair:
  en: does not tell latitude from longitude; say which comes first under “Order of coordinates”.
  zh: 分不清纬度和经度。请在“经纬度顺序”中指定。
null_island:
  zh: 使点位落在 (0, 0)，这通常是地址解析失败留下的。请填写真实位置。
placeholder:
  zh: 是表示缺失值的占位数字，请填写真实位置。
not_degrees:
  zh: 远远超出了度数的范围。请把投影坐标转换为 WGS-84，或补回小数点。
swapped_cell:
  zh: 不是有效的纬度，但可能是经度。两者似乎写反了，请对调。
bad_latitude:
  zh: 不是有效的纬度，请填写 -90 至 90 之间的度数。
bad_longitude:
  zh: 不是有效的经度，请填写 -180 至 180 之间的度数。
line_break:
  zh: 含有制表符或换行，请删除。
rounded_id:
  zh: 是被电子表格舍入过的长编号。请把这一列设为文本格式，再从数据源重新导出。
other_system:
  zh: 指定的坐标系不是 WGS-84、GCJ-02 或 BD-09。请把投影坐标或其他坐标转换为 WGS-84。

# Rows of a POI file
missing_separator:
  zh: 这一行有 {1} 个单元格，而第一行有 {2} 个，且{3}中出现了坐标。请补上缺少的分隔符。
extra_cells:
  zh: 这一行有 {1} 个单元格，而第一行有 {2} 个。含有分隔符的文字或数字请用引号括起来。
line:
  zh: 第 {1} 行
feature:
  zh: 第 {1} 个要素
left_out:
  zh: 第 {1} 行（{2}）被视为{3}，已略去。
totals_row:
  zh: 合计行
rule_row:
  zh: 分隔线
note_row:
  zh: 备注
repeated_header:
  zh: 重复的表头
header_part:
  zh: 表头的一部分
title_row:
  zh: 标题或表头的一部分
more_left_out:
  zh: 另有 {1} 行标题、表头、合计和备注已略去。
second_header:
  en: Line {1} is a second header, with other columns than line {2}. Give both parts the same columns, or upload the second alone with “Add to its points”.
  zh: 第 {1} 行是第二个表头，它的列与第 {2} 行不同。请统一两部分的列，或单独上传第二部分并选择“追加到原有点位”。
empty_file:
  zh: 文件是空的。它需要一行表头（例如“编号,名称,纬度,经度”），每个点位各占一行。
no_features:
  zh: 文件中没有要素，因此没有导入任何内容。每个点位须有一个要素。
inner_list:
  zh: 已读取列表 {1}，它之外的内容已略去。

# Columns
column:
  zh: 第 {1} 列
named_column:
  zh: 第 {1} 列（{2}）
two_columns:
  zh: "{1}和{2}"
guessed_header:
  zh: 已把第 {1} 行（{2}）当作表头。
no_header:
  en: The file has no header, so its columns were told by their values. If they are wrong, choose under “Columns”.
  zh: 文件没有表头，各列是根据内容推断的。如有错误，请在“列的对应关系”中指定。
bad_order:
  en: “Order of coordinates” cannot be {1}. Choose it again.
  zh: 无法识别“经纬度顺序”的值 {1}，请重新选择。
bad_columns:
  en: "{1} under “Columns” cannot be read. Choose the columns again."
  zh: 无法识别“列的对应关系”中的 {1}，请重新选择。
role_twice:
  en: “Columns” names {1} twice. Keep one.
  zh: “列的对应关系”中重复指定了{1}，请只保留一个。
point_and_axis:
  en: Choose either “Both coordinates in one”, or “Latitude” and “Longitude”.
  zh: “经纬度合并列”不能与“纬度”或“经度”同时指定，请只选一种。
in_columns:
  en: "“Columns”, {1}: {2}"
  zh: “列的对应关系”中的{1}：{2}
unknown_column:
  en: The file has no column {1}, only {2}.
  zh: 没有名为 {1} 的列。文件中的列有：{2}。
same_heading:
  en: Columns {1} and {2} are both called {3}. Give one of them another heading.
  zh: 第 {1} 列和第 {2} 列都叫 {3}，请修改其中一列的表头。
ambiguous_place:
  en: Both {1} and {2} could hold the place. Choose under “Columns”.
  zh: "{1}和{2}都可能是位置，请在“列的对应关系”中指定。"
ambiguous_column:
  en: Both {1} and {2} could be the {3}. Choose under “Columns”.
  zh: "{1}和{2}都可能是{3}，请在“列的对应关系”中指定。"
no_coordinates:
  en: Found no column for {1} among {2}. Choose it under “Columns”. Addresses alone cannot be imported.
  zh: 在 {2} 中没有找到{1}列，请在“列的对应关系”中指定。只有地址而没有坐标的文件无法导入。
unnamed_coordinates:
  en: Found no column for {1} among {2}. If the coordinates are in {3} and {4}, say which is which under “Columns”.
  zh: 在 {2} 中没有找到{1}列。如果坐标在{3}和{4}中，请在“列的对应关系”中指定哪一列是纬度、哪一列是经度。
maybe_projected:
  en: Found no column for {1} among {2}. The numbers in {3} and {4} look like projected coordinates in metres, not degrees. Convert them to WGS-84, for example with QGIS.
  zh: 在 {2} 中没有找到{1}列。{3}和{4}中的数字像是以米为单位的投影坐标，不是度数。请先用 QGIS 等工具转换为 WGS-84。
no_names:
  en: Found no names among the columns {1}, so the points have none. Under “Columns”, choose their column for “Name”, or “no column”.
  zh: 在 {1} 这些列中没有找到名称，因此点位都没有名称。请在“列的对应关系”中为“名称”指定一列，或设为“无”。
guessed_name:
  en: The names, which players can see, were taken from {1}. If that is wrong, choose another for “Name” under “Columns”.
  zh: 名称取自{1}，玩家可以看到。如有错误，请在“列的对应关系”中为“名称”另选一列。
unsure_ids:
  en: The IDs were not taken from {1}, since it may not tell all points apart. If it does, choose it for “Point ID” under “Columns”.
  zh: "{1}未必能区分所有点位，因此没有用作编号。如果可以，请在“列的对应关系”中把它选为“点位编号”。"
kept_ids:
  en: The set's IDs stay for {1}, so that tries, stock and posters' codes stay too. To change them to those in {2}, choose it for “Point ID” under “Columns”.
  zh: 有 {1} 行沿用了点位集中原有的编号，因此参与次数、库存和海报码保持不变。如需改用{2}中的编号，请在“列的对应关系”中把它选为“点位编号”。
counted_ids:
  en: The IDs come from {1}, which may only count the rows. If the next export counts anew, places swap their tries, stock and posters' codes. To prevent that, choose another column or “no column” for “Point ID” under “Columns”.
  zh: 编号取自{1}，它可能只是行的序号。如果下次导出时重新排号，各地点的参与次数、库存和海报码会错位。如需避免，请在“列的对应关系”中为“点位编号”另选一列，或设为“无”。
unlike_repeats:
  en: "Left out as repeats: {1} with the ID and place of another point but other values, first on {2}. If they are places of their own, choose a column that tells them apart for “Point ID” under “Columns”."
  zh: 有 {1} 行的编号和位置与另一个点位相同、其他内容却不同，已作为重复项跳过，最早出现在{2}。如果它们是不同的地点，请在“列的对应关系”中把能区分它们的列选为“点位编号”。
projected_headings:
  en: The columns {1} hold projected coordinates in metres, not degrees. Convert them to WGS-84, for example with QGIS.
  zh: 从列名 {1} 来看，文件使用的是以米为单位的投影坐标，不是度数。请先用 QGIS 等工具转换为 WGS-84。
projected_values:
  en: The numbers in {1} are projected coordinates in metres, not degrees. Convert them to WGS-84, for example with QGIS. If they have only lost their decimal points, restore those.
  zh: "{1}中的数字是以米为单位的投影坐标，不是度数。请先用 QGIS 等工具转换为 WGS-84。如果只是丢了小数点，请补回。"
split_angle:
  zh: "{1}是度，{2}是分。请合并为一列，例如 48°51.4'。"

# The order of the coordinates
swapped_columns:
  zh: "{1}中的纬度超过了 90，经纬度是反的，已对调后读取。"
swapped_pairs:
  zh: "{1}中的纬度超过了 90，实际顺序与列名相反，已对调后读取。"
near_pole:
  en: The points lie near a pole. If latitude and longitude are swapped in {1}, mend that under “Columns” or “Order of coordinates”.
  zh: 这些点位靠近极点。如果{1}中的经纬度写反了，请在“列的对应关系”或“经纬度顺序”中更正。
unknown_order:
  en: Neither names nor ranges tell latitude from longitude in {1}. Say which comes first under “Order of coordinates”.
  zh: 从列名和数值范围都无法分辨{1}中的纬度和经度。请在“经纬度顺序”中指定。
contrary_order:
  en: “Order of coordinates” contradicts {2}. Leave it automatic, or swap them under “Columns”.
  zh: “经纬度顺序”与{2}矛盾。请改回自动识别，或在“列的对应关系”中对调这两列。

# Datums
datum_option:
  en: “Coordinate system”
  zh: “坐标系”
title:
  zh: 标题
crs:
  zh: 文件的 crs 字段
cell:
  zh: "{1}的{2}"
datum_option_or_header:
  en: “Coordinate system” or the header
  zh: “坐标系”或表头
datum_conflict:
  en: "{1} says {2}, but {3} says {4}. Remove the one that is wrong, or choose other columns under “Columns”."
  zh: "{1}指定的是 {2}，而{3}指定的是 {4}。请去掉错误的一项，或在“列的对应关系”中改选其他列。"
old_datum:
  en: "{1} names the datum {2}, which can lie hundreds of metres off. Convert the coordinates to WGS-84, or choose another under “Coordinate system”."
  zh: "{1}标明的坐标系是 {2}，可能偏移数百米。请把坐标转换为 WGS-84，或在“坐标系”中另行指定。"
default_crs:
  zh: 文件的 crs 字段写的是 WGS-84，但 GIS 工具会默认这样写。已按所选的 {1} 读取。
late_crs:
  en: The file names its crs only after its features. Choose {1} under “Coordinate system”.
  zh: 文件在要素之后才标明 crs。请在“坐标系”中选择 {1}。

# GeoJSON
in_feature:
  en: "Feature {1}, line {2}: {3}"
  zh: 第 {1} 个要素（第 {2} 行）：{3}
not_geojson:
  en: The file is not GeoJSON or KML. Convert it to GeoJSON with QGIS or at mapshaper.org.
  zh: 文件不是 GeoJSON 或 KML。请用 QGIS 或 mapshaper.org 转换为 GeoJSON。
topojson:
  en: The file is TopoJSON. Convert it to GeoJSON with QGIS or at mapshaper.org.
  zh: 文件是 TopoJSON。请用 QGIS 或 mapshaper.org 转换为 GeoJSON。
esri_json:
  en: The file is Esri JSON. Download it as GeoJSON instead, or convert it with QGIS or at mapshaper.org.
  zh: 文件是 Esri JSON。请改为下载 GeoJSON 格式，或用 QGIS、mapshaper.org 转换。
json_cut_short:
  zh: 文件不完整，请重新复制或导出。
deep_json:
  zh: 嵌套超过了 {1} 层，请减少层级。
large_feature:
  zh: 它超过了 {1} MiB。请简化，并检查是否有未闭合的括号或引号。
many_members:
  zh: 它的字段超过了 {1} 个，请删除一些。
bad_json:
  en: Line {1} is not JSON near {2}. Mend it, or export the file again.
  zh: 第 {1} 行 {2} 附近不是有效的 JSON。请修改，或重新导出文件。
unexpected_json:
  zh: 第 {1} 行应为{3}的位置出现了 {2}。请修改，或重新导出文件。
a_feature:
  zh: 要素
a_key:
  zh: 带双引号的字段名
a_colon:
  zh: 冒号
two_lists:
  zh: "{1} 和 {2} 中都有位置列表。请合并，或删除其中一个。"
unknown_crs:
  en: The file's crs is {1}, which is projected, in metres, or on another datum than WGS-84. Export it as EPSG:4326, for example with QGIS.
  zh: 文件的 crs 是 {1}，它是以米为单位的投影坐标系，或不基于 WGS-84。请用 QGIS 等工具导出为 EPSG:4326。
degrees_in_unknown_crs:
  en: The file's crs is {1}, which is projected or on another datum than WGS-84, but its values look like degrees. If the crs is wrong, choose “GPS (WGS-84)” under “Coordinate system”. Otherwise export it as EPSG:4326, for example with QGIS.
  zh: 文件的 crs 是 {1}，它是投影坐标系或不基于 WGS-84，但文件中的数值看起来是经纬度。如果是 crs 写错了，请在“坐标系”中选择 WGS-84；否则请用 QGIS 等工具导出为 EPSG:4326。
overruled_crs:
  en: The file's crs says {1}, but its values were read as degrees in {2}, as “Coordinate system” says.
  zh: 文件的 crs 字段写的是 {1}，已按“坐标系”中所选的 {2} 把数值作为经纬度读取。
two_datums:
  zh: 文件标明了两种坐标系：{1} 和 {2}。请拆分文件。

# KML and GPX
xml_cut_short:
  zh: 文件不完整，请重新复制或导出。
bad_xml:
  en: Line {1} is not XML. Mend it, or export the file again.
  zh: 第 {1} 行不是有效的 XML。请修改，或重新导出文件。
deep_xml:
  zh: 元素在第 {2} 行嵌套超过了 {1} 层，请检查是否有未闭合的元素。
unclosed_xml:
  zh: 下一个要素从第 {1} 行开始，但此前还有元素没有闭合。请补上结束标记，或重新导出文件。
large_xml:
  zh: 有一个要素或一段文字超过了 {1} MiB，请简化或删除。
bad_tuple:
  zh: "{1} 不是坐标。请写成 经度,纬度 的形式，小数点用英文句点，坐标之间用空格分隔。"
bad_pin:
  zh: "{1} 的坐标写作 {2}，这不是以度为单位、用英文句点作小数点的经度和纬度。"
other_area_system:
  zh: 它的坐标系 {1} 无法识别，或与其他区域不同。请统一以 WGS-84 导出。
shapes_left_out:
  zh: 线、路线、轨迹和面不是点位，已略过，共 {1} 个，例如 {2}。
links_left_out:
  zh: 指向其他地图的链接不会被读取，共 {1} 个，例如 {2}。请把这些地图也导出后再导入。
only_link:
  zh: 文件中没有地点，只有一个指向 {1} 的链接。请导出地图本身；在 Google 我的地图中导出时，不要勾选通过网络链接保持数据更新的选项。
only_tracks:
  zh: 文件中只有路线或轨迹，没有航点。请把每个地点标记为航点后重新导出。
only_shapes:
  zh: 文件中只有线或面，没有点位。请为每个地点添加标记，或把这些面作为区域边界导入。
all_unplaced:
  zh: 文件中的地点都没有经纬度。只有地址无法导入，请手动放置每个标记，或用 Google 地球专业版打开文件后重新保存。
unplaced:
  zh: "{1} 没有经纬度。只有地址无法导入，请手动放置每个标记，或用 Google 地球专业版打开文件后重新保存。"

# Boundaries
other_format:
  en: This looks like {1}. {2}
  zh: 检测到的类型：{1}。{2}
shapefile:
  zh:  Shapefile 文件
zip:
  zh: 工作簿，或不含 KML 的 ZIP 压缩包
workbook:
  zh: 工作簿
geopackage:
  zh:  GeoPackage 文件
xml:
  zh:  GML 或其他 XML 文件
many_features:
  zh: 文件中的要素超过了 {1} 个，或顶点、编号和名称压缩后超过了 {2} MiB。请简化或拆分。
many_properties:
  zh: 文件中的字段超过了 {1} 种，请只保留编号和名称。
no_polygons:
  zh: 文件中没有多边形。区域须是 GeoJSON 或 KML 中的面，不能是点或线。
no_area:
  zh: 它的多边形没有面积，文件中也没有其他区域。请给出至少三个不在同一直线上的顶点。
no_districts:
  zh: 没有一个要素同时具备编号、名称和多边形，请为每个要素补全这三项。
crs_conflict:
  en: The file's crs says {1}, but “Coordinate system” says {2}. Leave it to the file, or mend the file.
  zh: 文件的 crs 字段是 {1}，而“坐标系”选的是 {2}。请改为以文件为准，或修改文件。
overridden_crs:
  en: The file's crs says {1}, which GIS tools write unasked. It was read as {2}, as “Coordinate system” says.
  zh: 文件的 crs 字段写的是 {1}，但 GIS 工具会默认这样写。已按“坐标系”中所选的 {2} 读取。
echarts:
  zh: 它的坐标是 ECharts 的压缩格式。请下载这张地图未压缩的 GeoJSON，例如从 DataV 下载。
bad_geometry:
  zh: 它的几何体 {1} 不是 GeoJSON 的类型，请使用 Polygon 或 MultiPolygon。
bad_nesting:
  zh: 它的坐标嵌套方式不符合 Polygon 或 MultiPolygon，请检查方括号。
not_a_ring:
  zh: "{1} 不是一个环，请填写坐标列表。"
not_a_position:
  zh: 不是坐标，请写成 [经度, 纬度]。
projected_vertex:
  zh: 不是度数，像是以米为单位的投影坐标。请把文件导出为 EPSG:4326（WGS-84）。
latitude_not_first:
  en: does not start with a latitude; leave “Order of coordinates” automatic.
  zh: 的第一个数不是纬度，请把“经纬度顺序”改回自动识别。
swapped_vertex:
  en: has no latitude in second place, so the axes look swapped; put the longitude first, or choose “Latitude first” under “Order of coordinates”.
  zh: 的第二个数不是纬度，经纬度似乎写反了。请把经度写在前面，或在“经纬度顺序”中选择“纬度在前”。
bad_property:
  en: its {1} {2} {3}
  zh: 它的 {1} 字段的值 {2} {3}
rounded_property:
  zh: 已被舍入，丢失了数位。请以文本格式导出。
property_type:
  zh: 既不是文字也不是整数，请加上引号。
property_encoding:
  zh: 不是 UTF-8 编码，请把文件另存为 UTF-8。
no_properties:
  zh: （无）
id_option:
  en: “Property with the ID”
  zh: “编号字段”
name_option:
  en: “Property with the name”
  zh: “名称字段”
unknown_property:
  en: "No feature has a value for {1}. Under {2}, give one of the file's properties: {3}."
  zh: 没有任何要素带有 {1} 字段的值。请在{2}中填写文件中的字段之一：{3}。
no_id_or_name:
  en: "The features have no ID and no name that can be told. Give each the properties \"id\" and \"name\", or set “Property with the ID” and “Property with the name” to some of the file's: {1}."
  zh: 无法识别要素的编号和名称。请为每个要素添加 id 和 name 字段，或在“编号字段”和“名称字段”中从文件的字段里指定：{1}。
names_as_ids:
  en: The features have no ID of their own, so their names serve as IDs. “Property with the ID” chooses others.
  zh: 要素没有编号，已用名称作为编号。可在“编号字段”中另行指定。
ids_as_names:
  en: The features have no name, so their IDs serve as names. “Property with the name” chooses others.
  zh: 要素没有名称，已用编号作为名称。可在“名称字段”中另行指定。
second_best_id:
  en: "{1} is missing or repeats in some features, so {2} gives the IDs. “Property with the ID” chooses another."
  zh: "{1} 在部分要素中缺失或重复，已改用 {2} 作为编号。可在“编号字段”中另行指定。"
counting_ids:
  en: The IDs come from {1}, which may only count the features, so another file could replace these districts. “Property with the ID” chooses another.
  zh: 编号取自 {1}，它可能只是要素的序号，因此导入其他文件时可能会替换掉这些区域。可在“编号字段”中另行指定。
missing_id:
  en: "{1} has no {2}, which others have; give it one, or choose another under “Property with the ID”."
  zh: "{1} 缺少其他要素都有的 {2}。请补上，或在“编号字段”中另行指定。"
repeated_id:
  en: "{1} has the {2} {3}, and so has {4} (feature {5}, line {6}); give each its own, or choose another under “Property with the ID”."
  zh: "{1} 的 {2} 是 {3}，与 {4}（第 {5} 个要素，第 {6} 行）相同。请使用不同的值，或在“编号字段”中另行指定。"
joined_features:
  en: Features with the same ID and name were joined into one district, {1} in all, such as {2}. If they are different places, give each its own name, or choose other IDs under “Property with the ID”.
  zh: 编号和名称都相同的要素已合并为一个区域，共 {1} 处，例如 {2}。如果它们是不同的地方，请分别命名，或在“编号字段”中另行指定。
skipped_feature:
  zh: 第 {1} 个要素（{2}）没有{3}，已跳过。
area:
  zh: 面积
polygon:
  zh: 多边形
more_skipped_features:
  zh: 另有 {1} 个要素已跳过。

# Importing POIs
no_datum:
  en: These places are in China, and were read as GPS coordinates. If they come from Amap, Tencent or Baidu, choose that coordinate system below, or they will lie 500 m or more off.
  zh: 这些位置在中国境内，目前按 GPS 坐标读取。如果数据来自高德、腾讯或百度，请在下方选择对应的坐标系，否则会偏移 500 米以上。
effect:
  zh: 这次导入改变了活动 {1} 的点位：导入前 {2} 个，导入后 {3} 个。
unknown_effect:
  en: Stored data cannot be read, so it is not known what this import does to the points of published campaigns.
  zh: 已存储的数据无法读取，因此不能确定这次导入对已发布活动的点位有何影响。
cleanup_failed:
  en: The import is done, but its temporary data could not be removed.
  zh: 导入已完成，但临时数据未能清理。
made_ids:
  en: Rows without an ID got one from their name and position, which changes when those do, so a renamed or moved place needs a new poster. If the file has IDs, choose their column below.
  zh: 没有编号的行已按名称和位置生成编号，名称或位置变化时编号也会改变，该地点的海报须重新打印。如果文件中有编号，请在下方选择对应的列。
skipped:
  en: Bad rows were left out.
  zh: 有问题的行已跳过。
ids_go:
  en: The set is in use, and {1} of its {2} IDs go. Players' tries are counted by ID, so they can try again at a place whose ID has changed.
  zh: 点位集正用于活动，它的 {2} 个编号中有 {1} 个会被移除。玩家的参与次数按编号计算，编号改变的地点可以再次参与。
more_outliers:
  zh: 文件中另有 {1} 个偏离较远的点位。
bad_rows:
  en: Some rows cannot be used. Mend the file and upload it again, or leave those rows out in the settings below.
  zh: 有些行无法使用。请修改文件后重新上传，或在下方设置中跳过这些行。
shrinks:
  en: Without its bad rows, this file would remove most points of a set that is in use. Mend the file, or allow that in the settings below.
  zh: 跳过有问题的行后，这个正在使用的点位集会失去大部分点位。请修改文件，或在下方设置中允许这样做。
only_bad_rows:
  en: The file has no points, only {1}. Mend the rows, or choose other columns under “Columns”.
  zh: 文件中没有可用的点位，只有 {1} 行有问题的数据。请修改这些行，或在“列的对应关系”中改选其他列。
id_in_set:
  en: The set already has the ID {1}, {2} m away. Give this point another ID, or choose “Replace its points” to move it.
  zh: 点位集中已有编号 {1}，位置相距 {2} 米。请换一个编号；如果要移动它，请选择“替换原有点位”。
id_in_file:
  en: "{1} is also on {2}, {3} m away. Give each place an ID of its own, or set “Point ID” to “no column” under “Columns” to have IDs made."
  zh: 编号 {1} 在{2}也出现过，位置相距 {3} 米。每个地点须有各自的编号；也可以在“列的对应关系”中把“点位编号”设为“无”，由系统生成编号。
bad_set_id:
  zh: "{1} 不能作为点位集名称。请使用 1 至 64 个英文字母、数字、_ 或 -。"
many_rows:
  zh: 文件超过了 {1} 行，请拆分为多个点位集。
many_districts:
  en: "{1}: the file names more than {2} districts. Check the column, or set “District ID” to “no column” under “Columns”."
  zh: "{1}：文件中出现了超过 {2} 个不同的区域。请检查这一列，或在“列的对应关系”中把“区域编号”设为“无”。"
only_header:
  zh: 文件只有表头，没有点位，因此没有导入任何内容。每个点位须各占一行。
overtaken:
  zh: 其他导入正在不断修改这个点位集，请等它们完成后重试。
stalled:
  en: The import stood still for so long that it was stopped. Check the file again, and confirm it.
  zh: 导入停顿的时间过长，已被终止。请重新检查文件并确认导入。
swept:
  zh: 点位集在读取过程中被替换了，请重试。
outlier:
  zh: "{1}：({2}, {3}) 距其他点位约 {4} 公里，已保留。{5}"
and_more_rows:
  zh: "{1}及另外 {2} 行"
outlier_check:
  zh: 请确认它不是占位值或笔误。
outlier_swapped:
  zh: 它的经纬度似乎写反了。

# Attributes and the filter
in_attributes:
  en: "“Attributes”: {1}"
  zh: “属性”：{1}
bad_attributes:
  en: "“Attributes”: cannot read {1}. Tick the columns again."
  zh: “属性”：无法识别 {1}，请重新勾选。
many_attributes:
  en: A set can have at most {1} different attributes. Keep fewer.
  zh: 一个点位集最多只能有 {1} 种属性，请减少一些。
taken_attribute_name:
  en: "{1} cannot name an attribute, because every point has that already."
  zh: "{1} 是每个点位都有的字段，不能用作属性名称。"
bad_attribute_name:
  en: "{1} cannot name an attribute. Use a word or a few, of at most {2} bytes and without a comma or =."
  zh: "{1} 不能用作属性名称。名称须为不超过 {2} 字节的词语，且不含英文逗号或等号。"
bad_attribute_value:
  en: The attribute {1} must be at most {2} bytes of text, without control characters.
  zh: 属性 {1} 须为不超过 {2} 字节的文字，且不含控制字符。
rename_attribute:
  en: "{1}: {2} Give the column another heading."
  zh: "{1}：{2}请修改该列的表头。"
attribute_twice:
  zh: 有两个属性都叫 {1}，请只保留一个。
attribute_goes:
  en: The set loses its attribute {1}. To keep it, tick a column with that heading under “Attributes”.
  zh: 点位集将失去属性 {1}。如需保留，请在“属性”中勾选同名的列。
other_repeats:
  zh: 有 {1} 个重复项的属性与已有的不同，已忽略。点位会保留最先导入的属性；如需修改，请替换点位集或编辑该点位。
in_where:
  en: "“Take only some rows”: {1}"
  zh: “只导入部分行”：{1}
bad_where:
  en: "“Take only some rows”: {1} needs both a column and a value. Choose the column, or clear the value."
  zh: “只导入部分行”：{1} 须同时有列和值。请选择列，或清空该值。
many_conditions:
  en: "“Take only some rows” can have at most {1} lines."
  zh: “只导入部分行”最多只能有 {1} 个条件。
filter_takes_nothing:
  en: "“Take only some rows” leaves out every row: {1}."
  zh: “只导入部分行”筛除了所有的行：{1}。
unmet_condition:
  en: "“Take only some rows”: no row has {1}; {2}."
  zh: “只导入部分行”：没有值为 {1} 的行；{2}。
column_values:
  zh: "{1}中的值有 {2}"
near_miss:
  en: "“Take only some rows” leaves out the rows with {1} in {2}, which looks like {3}. If they belong, allow that value too."
  zh: “只导入部分行”筛除了{2}中值为 {1} 的行，该值与 {3} 很像。如需导入，请把它也加入条件。
