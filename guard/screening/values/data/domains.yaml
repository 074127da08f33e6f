# What ends a bare domain. With a scheme or "www." in front, any ending counts.
endings: >-
  com org net edu gov mil int info biz name pro aero asia coop mobi museum tel travel jobs
  example test invalid onion xn--p1ai xn--fiqs8s рф рус москва онлайн сайт бел укр 中国 公司 网络
  academy agency app art bank best bid biz blog business buzz capital cash center city click cloud club
  company consulting credit cyou design dev digital direct download email exchange expert express finance
  financial fun fund global group guru health help host icu inc insure land law legal life link live llc loan
  ltd market media money monster moscow network news ninja one online page partners pay press quest rest sbs
  school security services shop site social solutions space store studio support systems tax team tech
  technology today tools top trade vip wang website wiki win work works world xin xyz zone
  ac ad ae af ag ai al am ao ar at au az ba bd be bg bh bo br bw by bz ca cc cf ch ci cl cm cn co cr cu cx cy
  cz de dk do dz ec ee eg es et eu fi fm fr ga ge gg gh gl gq gr gt hk hn hr hu id ie il im in io iq ir is it
  je jm jo jp ke kg kh kr kw ky kz la lb li lk lt lu lv ly ma mc me mk ml mm mn mo ms mt mu mx my mz na ng ni
  nl no np nu nz om pa pe ph pk pl pr pt pw qa ro ru rw sa sc se sg si sk sn st su sv sy th tj tk tm tn to tr
  tt tv tw tz ua ug uk us uy uz vc ve vg vn ws za zm zw

# Endings under which anyone can register, so that the name before them is the owner's.
second_level: ac co com edu gov net or org
