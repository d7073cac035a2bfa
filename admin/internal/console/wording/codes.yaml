more_repeats:
  zh: 另有 {1} 个重复的券码已跳过。
