not_found:
  zh: 页面不存在。
forbidden:
  zh: 你的角色无权使用此页面。
broken_form:
  zh: 表单过大或传输中断。
no_campaign_file:
  zh: 请选择活动文件。
