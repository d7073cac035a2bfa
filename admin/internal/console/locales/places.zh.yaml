The point %s is removed.: 已移除点位 %s。
The point %s is saved.: 已保存点位 %s。
The point %s is added.: 已添加点位 %s。
Point ID: 点位编号
Latitude: 纬度
Longitude: 经度
Both coordinates in one: 经纬度合并列
District ID: 区域编号
Automatic: 自动识别
"Automatic: %s": 自动识别：%s
no column: 无
Column %d: 第 %d 列
Columns: 列的对应关系
Column of the codes: 券码所在列
Order of coordinates: 经纬度顺序
Coordinate system: 坐标系
Text encoding: 文字编码
Sheet: 工作表
Add to its points: 追加到原有点位
Replace its points: 替换原有点位
Property with the ID: 编号字段
Property with the name: 名称字段
Leave out bad rows: 跳过有问题的行
Even if most points go: 即使大部分点位会被移除
As the file says, or GPS: 以文件为准，默认 GPS
GPS (WGS-84): GPS（WGS-84）
Amap, Tencent (GCJ-02): 高德、腾讯（GCJ-02）
Baidu (BD-09): 百度（BD-09）
If the set exists: 点位集已存在时
Being checked: 检查中
Needs mending: 需要修正
Ready to import: 待确认
Being imported: 导入中
Stopping: 正在停止
Imported: 已导入
Discarded: 已放弃
Did not finish: 未完成
Points for %s: "%s 的点位"
Codes for %s / %s: "%s / %s 的券码"
District boundaries: 区域边界
Prizes lie at points. Districts share them out by area.: 奖品投放在点位上，并可按区域分配库存。
Upload coupon codes: 上传券码
Upload points: 上传点位
Sets of points: 点位集
Set of points: 点位集
Number of points: 点位数
Update from a file: 用文件更新
Upload boundaries: 上传边界
Recent uploads: 最近的上传
File: 文件
Contents: 内容
Upload a file: 上传文件
You will see what the file holds before anything changes.: 上传后先预览，确认之后才会生效。
Coupon codes: 券码
No published campaign has a coupon that takes a partner's codes. Publish one first, then add its codes here.: 已发布的活动中没有使用商户券码的优惠券。请先发布活动，再来这里添加券码。
"A new or an existing name: letters, digits, _ or -.": 新名称或已有名称，可用英文字母、数字、_ 和 -。
Campaign and coupon: 活动和优惠券
This file is over 2 GB. Compress it, or split it.: 文件超过 2 GB，请压缩或拆分。
Excel (.xlsx), CSV or GeoJSON with latitude and longitude, or KML, KMZ or GPX from a map. Ids and names are optional.: 含经纬度的 Excel（.xlsx）、CSV 或 GeoJSON，或从地图导出的 KML、KMZ、GPX。编号和名称可选。
Excel (.xlsx), CSV or plain text, with one code in each row.: Excel（.xlsx）、CSV 或纯文本，每行一个券码。
GeoJSON, KML or KMZ, with a name for each district and perhaps an ID. Districts with the same IDs are replaced.: GeoJSON、KML 或 KMZ，每个区域须有名称，编号可选。编号相同的区域会被替换。
Up to 2 GB.: 最大 2 GB。
Sending the file. Keep this page open.: 正在上传，请勿关闭此页面。
Upload and check: 上传并检查
Checking the file: 正在检查文件
Importing the file: 正在导入文件
Waiting for its turn.: 正在排队。
You can leave this page. The upload is listed under Places.: 可以离开此页面，稍后在“点位”中查看。
If you stop, the codes that are in already stay. Uploading again adds the rest.: 停止后，已导入的券码会保留；重新上传即可补齐其余券码。
Stop and discard: 停止并放弃
Confirm the import: 确认导入
Go to the settings: 前往设置
Discard the file: 放弃此文件
Nothing has changed yet.: 目前尚未做任何更改。
Bad rows: 有问题的行
Download them all: 全部下载
Row: 行
What is wrong: 问题
Does it lie where it should?: 位置对吗？
If everything is a few hundred metres off, choose another coordinate system below.: 如果整体偏移了几百米，请在下方更换坐标系。
The map shows up to 512 points from all through the file.: 地图最多显示从整个文件中抽取的 512 个点位。
Points afterwards: 导入后点位数
New points: 新增点位
Removed points: 移除点位
Moved points: 移动点位
Points with changed attributes: 属性有变的点位
Rows left out by the filter: 被筛除的行
"New, but without stock until the campaign is published again: %s": 新增，但重新发布活动后才有库存：%s
Attributes: 属性
Tick the columns to keep with each point, such as an address or a clue. Players can see them.: 勾选要随点位保存的列，例如地址或线索。玩家可以看到这些内容。
Take only some rows: 只导入部分行
Choose a column again to allow another value. If you choose different columns, a row must fit them all. Each check offers more lines.: 多次选择同一列，表示符合其中任一值即可；选择不同的列，则须全部符合。每次检查后可继续添加条件。
Column: 列
Has the value: 值为
Repeats left out: 跳过的重复项
New districts: 新增区域
Replaced districts: 替换区域
Left out: 已跳过
New codes: 新增券码
Unused codes afterwards: 导入后可用券码
See the set: 查看点位集
Use it in a campaign: 用于活动
See the campaign: 查看活动
See the districts: 查看区域
How to read the file: 文件读取方式
Its name, or its number from 1.: 填写名称，或从 1 开始的序号。
Latitude first: 纬度在前
Longitude first: 经度在前
Any encoding by its name, such as gbk, euc-jp or macintosh.: 可填写任意编码的名称，例如 gbk、euc-jp 或 macintosh。
Where the points go: 导入到哪里
Check the file again: 重新检查
There is no need to upload it again.: 无需重新上传。
"Points: %d": "%d 个点位"
In use by: 正用于活动
No current campaign uses it: 暂无活动使用
Each circle stands for many points. Zoom in to see them one by one.: 每个圆代表多个点位，放大后可逐个查看。
ID or name: 编号或名称
Find points: 查找点位
Change or remove: 修改或移除
Add an attribute: 添加属性
Name of the attribute: 属性名称
Text that players can see: 玩家可见的内容
Show on the map: 在地图上查看
No point has that in its ID or name.: 没有编号或名称与之匹配的点位。
Download this set: 下载此点位集
Add a point: 添加点位
Change this point: 修改点位
Click the map where it should move to.: 点击地图选择新位置。
Save the point: 保存点位
Remove this point? Players will no longer find prizes there.: 移除此点位？玩家将无法再在这里找到奖品。
Move it: 移动位置
Leave it as it is: 不修改
This import changes the points of published campaigns.: 这次导入会改变已发布活动的点位。
This import has changed the points of published campaigns.: 这次导入已改变已发布活动的点位。
"Live points: %s before, %s after": 参与的点位：导入前 %s 个，导入后 %s 个
"Taken off the map: %s": 从地图上消失：%s
"Put on the map: %s": 出现在地图上：%s
"Moved to another district's stock: %s": 改用其他区域的库存：%s
"New, but outside the campaign's districts and left out: %s": 新增但不在活动的区域内，不会参与：%s
"The settings have changed, so check the file again first.": 设置已更改，请先重新检查。
