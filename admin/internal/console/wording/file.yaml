# Any file
unreadable:
  en: "The file cannot be read: {1}"
  zh: 无法读取文件：{1}
cut_short:
  zh: 文件不完整，请重新复制或下载。
not_gzip:
  en: its gzip packing is damaged; copy or download it again.
  zh: gzip 压缩包已损坏，请重新复制或下载。
damaged_gzip:
  en: its gzip packing is damaged; copy or download it again.
  zh: gzip 压缩包已损坏，请重新复制或下载。
too_large:
  zh: 文件解压后超过 {1} GiB，请拆分。
xls:
  zh: 这是旧版 Excel 工作簿（.xls），或是带密码的工作簿。请去掉密码，另存为 .xlsx 或 CSV。
document:
  zh: 这是 PDF 或 RTF 文档。请把表格粘贴到电子表格中，另存为 .xlsx 或 CSV。
shapefile:
  zh: 这是 Shapefile 文件，请转换为 WGS-84 坐标系的 GeoJSON。
archive:
  zh: 这是压缩包，请解压后上传里面的文件。
binary:
  zh: 这不是文本文件，或其中含有 NUL 字节。请另存为 .xlsx 或 CSV。
workbook:
  zh: 这是 Excel 工作簿，不是文本文件。
json:
  zh: 这是 JSON 文件，不是表格，请转换为 CSV。
map:
  zh: 这是 KML 或 GPX 地图文件，不是表格。请使用 .xlsx 或 CSV 文件。
markup:
  zh: 无论扩展名是什么，这个文件实际上是 HTML 或 XML。请用 Excel 打开，另存为 .xlsx 或 CSV。

# Separated text
unreadable_line:
  en: "Line {1} of the file cannot be read: {2}"
  zh: 无法读取文件第 {1} 行：{2}
in_column:
  en: "column {1}: {2}"
  zh: 第 {1} 列：{2}
open_quote:
  zh: 有一个引号没有闭合。请补上引号；如果它是文字的一部分，请连写两个引号。
stray_quote:
  zh: 闭合的引号后面还有文字。属于文字的引号请连写两个。
wide_row:
  zh: 这一行超过了 {1} 列。
long_row:
  zh: 第 {1} 行超过了 {2} MiB，请检查是否有未闭合的引号。

# Choosing a sheet
sheet_ignored:
  en: The file is no workbook, so “Sheet” has no effect.
  zh: 这个文件不是工作簿，“工作表”设置不起作用。
long_search:
  en: The workbook holds too much to search for the table. Name its sheet under “Sheet”.
  zh: 工作簿内容太多，无法自动查找表格。请在“工作表”中指定。
unknown_sheet:
  en: The workbook has no sheet {1}. Under “Sheet”, give one of {2}, or its number from 1.
  zh: 工作簿中没有工作表 {1}。请在“工作表”中填写 {2} 之一，或从 1 开始的序号。
only_hidden_sheets:
  en: Only the hidden sheets {1} hold anything. Choose one under “Sheet”.
  zh: 只有隐藏的工作表 {1} 有内容，请在“工作表”中指定一个。
empty_workbook:
  zh: 工作簿是空的。
other_sheets:
  en: Only the sheet {1} was read, though {2} would fit too. Choose under “Sheet”.
  zh: 只读取了工作表 {1}，但 {2} 也符合条件。可在“工作表”中另行指定。
hidden_rows:
  zh: 隐藏或被筛选掉的行也已读取，共 {1} 行。不需要的行请删除。
unsaved_formulas:
  zh: 工作簿中有 {1} 个公式没有保存计算结果，已按空白读取。请用 Excel 打开后重新保存。

# Workbooks and KMZ files
large_zip:
  zh: KMZ 文件或工作簿超过 {1} MiB，或解压后超过 {2} GiB。请把工作表另存为 CSV，或把地图另存为 KML。
many_parts:
  zh: KMZ 文件或工作簿的组成部分超过了 {1} 个。请把工作表另存为 CSV，或把地图另存为 KML。
damaged_zip:
  en: The file is a ZIP archive, as workbooks and KMZ files are, but it is damaged or cut short. Copy or export it again.
  zh: 这是 ZIP 压缩包（工作簿和 KMZ 文件都是），但已损坏或不完整。请重新复制或导出。
other_parts:
  zh: 只读取了压缩包中的 KML，其他文件已略过，共 {1} 个，例如 {2}。请解压后再分别导入。
several_kml:
  zh: 压缩包中有 {1} 个 KML 文件，已全部读取。

# Workbooks
too_many:
  zh: 工作簿中有超过 {1} {2}。请把工作表另存为 CSV。
sheets:
  zh: 张工作表
texts:
  zh: 段不同的文字
cells:
  zh: 个单元格（含非空行中的空单元格）
text_size:
  zh: GiB 的文字
number_formats:
  zh: 种数字格式
cell_styles:
  zh: 种单元格样式
large_part:
  zh: 工作簿的组成部分 {1} 超过了 {2} MiB。请把工作表另存为 CSV。
damaged_workbook:
  en: The workbook is damaged or cut short. Copy it again, or open it in Excel and save it anew.
  zh: 工作簿已损坏或不完整。请重新复制，或用 Excel 打开后另存。
no_sheets:
  zh: 这是不含工作表的 Office 文档。请把表格粘贴到 Excel 中，另存为 .xlsx 或 CSV。
xlsb:
  zh: 这是二进制 Excel 工作簿（.xlsb），请另存为 .xlsx 或 CSV。
ods:
  zh: 这是 OpenDocument 文件（.ods），请另存为 .xlsx 或 CSV。
numbers:
  zh: 这是 Apple Numbers 文稿，请导出为 .xlsx 或 CSV。
zip:
  zh: 这是 ZIP 压缩包，请解压后上传里面的文件。
in_sheet:
  zh: 工作表 {1} 第 {2} 行：{3}
too_many_rows:
  zh: 一张工作表最多 {1} 行，请把表格另存为 CSV。
wide_sheet_row:
  zh: 这一行超过了 {1} 列，请删除不需要的列。
long_sheet_row:
  zh: 这一行超过了 {1} MiB，请删除不需要的列。

# Encodings
name_encoding:
  en: save it as UTF-8, or name its encoding under “Text encoding”, such as gbk, big5, shift_jis, euc-kr, windows-1250 or windows-1251.
  zh: 请另存为 UTF-8，或在“文字编码”中填写它的编码，例如 gbk、big5、shift_jis、euc-kr、windows-1250 或 windows-1251。
unknown_encoding:
  en: There is no encoding {1}. Under “Text encoding”, give a name such as utf-8, utf-16, gbk, big5, shift_jis or windows-1251.
  zh: 没有名为 {1} 的编码。请在“文字编码”中填写 utf-8、utf-16、gbk、big5、shift_jis 或 windows-1251 等名称。
undetected_encoding:
  en: The text reads well as neither GB18030 nor Windows-1252. Choose its “Text encoding”.
  zh: 文字按 GB18030 或 Windows-1252 都读不通，请选择“文字编码”。
mixed_encodings:
  en: "{1} is not {2} like the rest. If the file was joined from several, import each alone; otherwise {3}"
  zh: "{1} 的编码与其余部分（{2}）不同。如果文件由多个文件合并而成，请分别导入；否则{3}"
joined_encodings:
  zh: "{1} 的编码与其余部分（{2}）不同。如果文件由多个文件合并而成，请分别导入。"
guessed_encoding:
  en: "The file is not Unicode, and was read as {1}. Check that these words look right: {2}."
  zh: 文件不是 Unicode 编码，已按 {1} 编码读取。请确认这些文字没有乱码：{2}。
with_encoding:
  en: "{1}\n{2}"
  zh: "{1}\n{2}"
marked_encoding:
  en: The file is marked as {1} and was read so. Leave “Text encoding” empty.
  zh: 文件自带 {1} 编码标记，已按此读取。请清空“文字编码”。
looks_like_utf8:
  en: "{1} looks like UTF-8, but was read as {2}. Check “Text encoding”."
  zh: "{1} 看起来是 UTF-8，却按 {2} 读取。请检查“文字编码”。"
lost_letters:
  zh: "{1} 中有字符丢失，因为文件曾以错误的编码保存。请从数据源重新导出。"
garbled:
  zh: "{1} 像是乱码，文件可能曾以错误的编码打开。请从数据源重新导出。"
