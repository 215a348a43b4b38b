scree_library(scree_report)
target_link_libraries(scree_report PUBLIC scree_results nlohmann_json::nlohmann_json
                                   PRIVATE scree_render fmt::fmt Boost::headers)
target_compile_definitions(scree_report PRIVATE SCREE_VERSION="${PROJECT_VERSION}")

scree_embed(scree_report page_html "${CMAKE_CURRENT_SOURCE_DIR}/page/page.html")
scree_embed(scree_report page_css "${CMAKE_CURRENT_SOURCE_DIR}/page/page.css")
foreach(script text quantities charts sections run cases sweep)
  scree_embed(scree_report ${script}_js "${CMAKE_CURRENT_SOURCE_DIR}/page/${script}.js")
endforeach()

# Clusters seldom have Chart.js. Without it, a report has all but its charts, and says so.
find_file(SCREE_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js
          DOC "chart.min.js of Chart.js 3, which draws the charts of reports")
find_file(SCREE_CHART_JS_LICENCE copyright PATH_SUFFIXES share/doc/libjs-chart.js
          DOC "The licence of Chart.js, which each report quotes")
if(NOT SCREE_CHART_JS)
  message(STATUS "Chart.js was not found, so reports will have no charts. "
                 "Install libjs-chart.js, or set SCREE_CHART_JS to a chart.min.js of version 3.")
endif()

function(embed_if_found name file)
  if(NOT file)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/empty")
    file(CONFIGURE OUTPUT "${file}" CONTENT "")
  endif()
  scree_embed(scree_report ${name} "${file}")
endfunction()
embed_if_found(chart_js "${SCREE_CHART_JS}")
embed_if_found(chart_js_licence "${SCREE_CHART_JS_LICENCE}")
