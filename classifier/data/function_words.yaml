# Words that say little about a topic. Among one subject's few memories they can look rare.
en: >-
  a about all am an and any are as at be been but by can could did do does for from had has have he her him his
  how i if in into is it its me my of on or our s she should so t than that the their them then there these they
  this those to us was we were what when where which who whom whose why will with would you your
ru: >-
  а без бы был была были было быть в вам вас во вот все вы где да для до его ее ей если есть же за и из или им их
  к как какая какие какой когда кто ли мне меня мое мои мой моя мы на нам нас наш но о об он она они оно от по под
  при с сколько со так там то ты у уже что это этот я
zh: >-
  的 了 是 在 我 你 他 她 它 们 吗 呢 吧 啊 和 与 也 就 都 这 那 个 有 哪 什 么 谁 什么 怎么 我的 我们 你的 哪个 哪里
